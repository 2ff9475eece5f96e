# The bullets of the arena, and the boss's whole fight. The floor is z = 0, and the boss hangs at
# z = 9. Press R in the game to load this file again.
bulletweave: 1

parameters:
  health: 1 # the share that the boss has left

bullets:
  # The boss's
  petal: &hostile
    {radius: 0.2, lifetime: 11, damage: 6, hurts: [player], stopped_by: [walls], color: "#ff3c8e"}
  ember: {<<: *hostile, color: "#ff9a3c"}
  frost: {<<: *hostile, radius: 0.16, color: "#7c6cff"}
  bar: {<<: *hostile, radius: 0.13, color: "#ffc64a"}
  needle: {<<: *hostile, radius: 0.14, stretch: 0.05, color: "#ff5a48"}
  seeker:
    {<<: *hostile, radius: 0.28, lifetime: 6, homing: {turn: 45}, trail: 2, color: "#c060ff"}

  # The player's
  bolt:
    radius: 0.3
    size: 0.035
    stretch: 0.02
    lifetime: 1.2
    pierce: 3
    hurts: [boss, horde]
    stopped_by: [boss, walls]
    color: "#48d8ff"
  rocket:
    radius: 0.2
    lifetime: 2.5
    acceleration: [0, 0, -9]
    hurts: [boss, horde]
    stopped_by: [boss, walls]
    explosion: {radius: 5, damage: 14, edge: 0.3}
    trail: 3
    color: "#70e4ff"
  pickup:
    radius: 0.3
    size: 0.045
    damage: 0
    lifetime: 8
    hurts: [player]
    thrust: 9
    max_speed: 24
    homing: {turn: 230}
    trail: 1
    color: "#5cffb0"

patterns:
  flower:
    bullet: petal
    layers:
      - rotate: {speed: 7}
      - ring: {count: 14, radius: 2, speed: 4.5, bullets: [petal, ember]}
      - rotate: {speed: -80}
      - ring: {count: 8, radius: 0.3, speed: 0.2}
  halo:
    bullet: frost
    layers:
      - rotate: {axis: [1, 0, 0], angle: 18}
      - rotate: {speed: 10}
      - ring: {count: 9, radius: 4, speed: 3.6}
      - rotate: {axis: [1, 0, 0], speed: 50}
      - cone: {count: 24, spread: 180, radius: 0.3, speed: 0.45}
  cage:
    bullet: bar
    layers:
      - linear: {paths: [{direction: [1, 0, 0]}], speed: 6.5}
      - rotate: {axis: [1, 1, 1], speed: 35}
      - scale: {factor: 1, speed: 1.1}
      - mesh: {file: cage.obj}
  nova:
    bullet: frost
    layers:
      - rotate: {speed: 6}
      - sphere: {count: 500, radius: 3, speed: 5.5, bullets: [frost, petal, frost]}
  wave:
    bullet: ember
    layers:
      - ring: {count: 260, radius: 2, speed: 9}
  swirl:
    bullet: petal
    layers:
      - rotate: {speed: -9}
      - ring: {count: 7, radius: 2, speed: 6}

beams:
  sweep:
    {warning: 1.2, duration: 5, turn: 36, radius: 0.22, damage: 60, hurts: [player],
     stopped_by: [walls], color: "#ff4878"}

emitters:
  flowers: {pattern: flower, every: 1.3, turn: 13, offset: [0, 0, 0.9]}
  halos: {pattern: halo, every: 1.5, turn: 137, offset: [0, 0, 9]}
  cages: {pattern: cage, every: 3.5, delay: 1, aim: direct, offset: [0, 0, 9]}
  novas: {pattern: nova, every: 2.2, turn: 20, offset: [0, 0, 9]}
  waves: {pattern: wave, every: 3, offset: [0, 0, 0.5]}
  swirls: {pattern: swirl, every: 0.11, turn: 5, offset: [0, 0, 1.1]}
  sweeps: {beam: sweep, every: 2.1, turn: 120, offset: [0, 0, 0.6]}
  needles: {bullet: needle, speed: 26, aim: lead, every: 0.09, burst: 7, rest: 2, offset: [0, 0, 9]}
  seekers: {bullet: seeker, speed: 9, every: 0.7, turn: 137, offset: [0, 0, 12]}

  bloom:
    together: true
    phases: [{emitter: flowers}, {emitter: halos}, {emitter: cages}]
  gale:
    together: true
    phases: [{emitter: swirls}, {emitter: novas}, {emitter: needles}, {emitter: cages}]
  fury:
    together: true
    phases:
      [{emitter: waves}, {emitter: sweeps}, {emitter: halos}, {emitter: novas}, {emitter: seekers}]

  boss:
    phases:
      - {emitter: bloom, until: {parameter: health, below: 0.67}}
      - {duration: 1.5}
      - {emitter: gale, until: {parameter: health, below: 0.33}}
      - {duration: 1.5}
      - {emitter: fury}
