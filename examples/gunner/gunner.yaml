# The gunner's weapons and its enemies' attacks, in the plane z = 0 with y up. Press R in the game
# to load this file again.
bulletweave: 1

parameters: {throw: 20} # A grenade's speed, which its aiming line needs too.

bullets:
  # The gunner's
  lance:
    radius: 0.14
    stretch: 0.03
    damage: 2
    falloff: {by: distance, from: 20, to: 50, keep: 0.5}
    pierce: unlimited
    hurts: [enemies, mortars]
    stopped_by: [ground]
    color: "#58e0ff"
  shell:
    radius: 0.22
    stretch: 0.015
    damage: 3
    acceleration: [0, -8]
    hurts: [enemies, mortars]
    stopped_by: [ground]
    explosion: {radius: 3.2, damage: 8, edge: 0.3}
    trail: 2
    color: "#b4f0ff"
  grenade:
    radius: 0.32
    lifetime: 4
    acceleration: [0, -26]
    hurts: [enemies]
    stopped_by: [ground]
    bounce: {count: unlimited, keep: 0.35, friction: 0.08}
    explosion: {radius: 5, damage: 26, edge: 0.3}
    trail: 3
    color: "#c8ff58"
  flak:
    radius: 0.24
    lifetime: 0.55
    hurts: [enemies]
    stopped_by: [ground]
    children: [{pattern: burst, trigger: death}]
    trail: 2
    color: "#ffffff"
  splinter:
    {radius: 0.1, stretch: 0.03, lifetime: 0.45, damage: 2, hurts: [enemies, mortars],
     stopped_by: [ground], color: "#8cc8ff"}

  # What the enemies' bullets become, by a parry and by a bomb
  riposte:
    {radius: 0.2, stretch: 0.03, damage: 3, hurts: [enemies], stopped_by: [ground], color: "#80ffd8"}
  star:
    radius: 0.12
    damage: 0
    lifetime: 6
    hurts: [collector]
    thrust: 45
    max_speed: 48
    homing: {turn: 400, groups: [collector]}
    culling: never
    trail: 1
    color: "#ffe070"

  # The enemies'
  rose: &hostile
    {radius: 0.15, size: 0.27, hurts: [player], stopped_by: [ground], color: "#ff3c82"}
  amber: {<<: *hostile, color: "#ff9030"}
  violet: {<<: *hostile, color: "#b060ff"}
  rice: {<<: *hostile, radius: 0.08, hitbox: {length: 0.4}, size: [0.42, 0.15], color: "#ff6048"}
  mortar:
    {<<: *hostile, radius: 0.25, size: 0.36, acceleration: [0, -9], culling: never, lifetime: 7,
     shootable: {group: mortars}, trail: 4, color: "#ff7838"}

patterns:
  burst:
    bullet: splinter
    layers:
      - ring: {count: 28, speed: 17, scatter: 0.35}
  fan:
    bullet: rice
    layers:
      - arc: {count: 5, spread: 40, speed: 9}
  pinwheel:
    bullet: violet
    layers:
      - rotate: {speed: 9}
      - ring: {count: 5, speed: 5.5}
  blossom:
    bullet: rose
    layers:
      - rotate: {speed: -7}
      - ring: {count: 14, speed: 4.6, bullets: [rose, amber]}
      - rotate: {speed: 70}
      - ring: {count: 8, speed: 0.3}

emitters:
  # The gunner's: each runs while the trigger is held.
  lance: {bullet: lance, speed: 70, every: 0.08}
  shell: {bullet: shell, speed: 42, every: 0.33}
  grenade: {bullet: grenade, speed: throw, every: 0.45}
  flak: {bullet: flak, speed: 34, every: 0.25}

  # The enemies', by kind
  wasp: {pattern: fan, aim: direct, hold_aim: true, delay: 1.5, every: 0.14, burst: 3, rest: 2.2}
  spinner: {pattern: pinwheel, delay: 1.5, every: 0.16, turn: 9, burst: 22, rest: 1.2}
  queen: {pattern: blossom, delay: 2, every: 1.4, turn: 15}
  tank: {bullet: mortar, speed: 25, aim: lead, delay: 2, every: 0.3, burst: 2, rest: 2.6}
