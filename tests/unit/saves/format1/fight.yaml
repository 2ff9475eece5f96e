# A fight that has every feature in flight after three seconds.
bulletweave: 1
parameters: {health: 100, rank: 1}
bullets:
  orb: {hurts: [players], lifetime: 4, radius: 0.15, fade_in: 0.1, fade_out: 0.5, spin: 90, draw_order: 1}
  knife: {hurts: [players, ships], stopped_by: [walls], hitbox: {length: 0.6}, bounce: 1, lifetime: 4}
  slug:
    size: [0.3, 0.1]
    damage: 4
    lifetime: 3
    hurts: [ships]
    pierce: {count: 2, keep: 0.5, delay: 0.25, by_part: true}
    facing: velocity
    stretch: 0.05
    trail: 1
    color: "#4fd8ffc0"
    user_data: 7
    culling: after_entry
  grenade:
    lifetime: 3
    hurts: [ships]
    stopped_by: [walls]
    acceleration: [0, 0, -9.8]
    drag: 0.1
    bounce: {count: unlimited, keep: 0.3, scatter: 5, friction: 0.3}
    explosion: {radius: 2, damage: 5, edge: 0.5, on_impact: false}
    children: [{pattern: sparks, trigger: death, heading: world}]
  missile:
    lifetime: 5
    hurts: [players]
    thrust: 2
    min_speed: 1
    max_speed: 4
    turn: 10
    homing: {turn: 90, groups: [players], range: 50}
    children: [{pattern: sparks, delay: 0.1, every: 0.9, count: 3, heading: target, groups: [players]}]
  dart: {hurts: [], stopped_by: [walls, ships], sticks: true, lifetime: 3}
  spark: {hurts: [players], lifetime: 0.7}
  scripted: {hurts: [players], lifetime: 3}
  seed:
    lifetime: 4
    hurts: [players]
    radius: "0.1*rank"
    damage: "rank + health/100"
    falloff: {by: distance, from: 1, to: 8, keep: 0.25}
    edges: {wrap: [y], reflect: [x], count: 3}
    changes:
      - {at: 0.4, speed: 3, turn: 40, over: 0.6}
      - {at: 1.1, every: 0.4, count: 2, aim: [ships], speed: "20 + 10*rank"}
      - {when: edge, fire: sparks, heading: target, groups: [players], inherit: 0.1}
      - {near: {groups: [players], within: 1}, become: ember}
  ember: {hurts: [players], lifetime: 2, falloff: {by: age, to: 1}, changes: [{when: graze, turn: 30}, {at: 1.5, end: true}]}
  mine:
    radius: 0.6
    lifetime: 4
    hurts: [players]
    shootable: {group: mines, health: 20}
    explosion: {radius: 1, hurts_shooter: true}
  lance: {hurts: [mines], lifetime: 1.5, pierce: {count: unlimited, delay: 0.6}}
  boomerang:
    lifetime: 3
    hurts: [players, ships]
    stopped_by: [shields]
    bounce: {count: 2, parried_by: [shields], hurts_shooter: true}
    homing: {turn: 60, lead: 1, on_shooter: true}
    children: [{pattern: sparks, trigger: bounce, inherit: 0.5}]
patterns:
  sparks: {bullet: spark, release: 0.1, layers: [ring: {count: 3, speed: 2}]}
  pod: {bullet: seed, layers: [ring: {count: 3, speed: 2}]}
  flower:
    bullet: orb
    layers:
      - rotate: {speed: 20, accel: 5}
      - ring: {count: "4 + rank + mod(volley, 2)", radius: "1 + t + sin(180*t)/4", colors: ["#f00", "#0f0"]}
      - scale: {factor: 1, speed: 0.1, resize: true}
      - polygon: {sides: 3, count: 3, radius: 0.4, bullets: [orb, knife], active: [0.3, 3.5]}
  shapes:
    bullet: orb
    layers: [jitter: {offset: [1, 1], spread: 10}]
    fork:
      - layers: [linear: {paths: [{start: [1, 0], direction: [0, 1, 0]}, {direction: [1, 0]}], speed: 1}]
      - layers: [mesh: {file: wedge.obj, speed: 1}]
      - layers: [arc: {count: 3, spread: 90, speed: 2, ramp: [1, 2], gradient: ["#f00", "#00f"]}]
      - layers: [spiral: {count: 3, spread: 720, radius: 1, scatter: 0.1}]
      - layers: [cone: {count: 2, spread: 30, speed: 1}, sphere: {count: 2, radius: 0.3}]
      - layers: [line: {count: 2, length: 2}, grid: {cells: [2, 1, 1], spacing: 1}]
      - layers: [curve: {count: 4, x: "cos(360*u)", y: "sin(720*u)", factor: "t"}]
      - bullet: slug
        release: 1
        layers:
          - ring:
              count: {base: 2, per_parameter: {rank: 2}}
              speed: {base: 3, per_volley: 0.5, cycle: 3, random: 0.1}
              wait: 0.1
              ease: {speed: 5, time: 1}
              wave: {amplitude: 0.2, period: 1, phase: 90}
              keys: [{time: 0, value: 0}, {time: 1, value: 1, ease: in_out}]
beams:
  ray: {grazes: true, by_part: true, warning: 0.2, duration: 1, length: 20, turn: 30, hurts: [players], stopped_by: [walls]}
  glare: {grazes: true, length: 20, duration: 4, hurts: [players]}
  ribbon: {grazes: true, tail: 0.5, duration: 2, hurts: [players]}
emitters:
  flowers: {pattern: flower, every: 0.7, turn: 15, follow: true, move: {x: "2*sin(90*t)"}}
  figures: {pattern: shapes, every: 0.9, angle: "360*random"}
  sniper: {bullet: dart, speed: 12, every: 0.05, burst: 3, rest: 0.5, aim: lead, aim_groups: [walls, ships], hold_aim: true, inherit: 0.5}
  mortar: {bullet: grenade, speed: 3, every: 0.6, turn: 100}
  rays: {beam: ray, aim: direct, every: 0.8, follow: true}
  ribbons: {beam: ribbon, bullet: missile, speed: 2, every: 1.1}
  sower: {pattern: pod, every: 0.45, turn: 25}
  miner: {bullet: mine, speed: 0.5, every: 0.8}
  lancer: {bullet: lance, speed: 3, every: 0.35}
  thrower: {bullet: boomerang, speed: 5, every: 0.5}
  freezer:
    loops: unlimited
    phases:
      - {duration: 0.8}
      - {change: {bullets: [scripted, orb], sphere: 3, speed: 1, over: 0.9}}
  both: {together: true, phases: [emitter: rays, emitter: ribbons]}
  boss:
    loops: unlimited
    phases:
      - {emitter: flowers, count: 2}
      - {duration: 0.1}
      - {emitter: both, until: {parameter: health, below: 50}}
bulletml:
  script: {file: script.xml, bullet: scripted, labels: {big: knife}}
scene:
  bounds: {min: [-20, -20, -20], max: [20, 20, 20]}
  seed: 3
  targets:
    - {name: player, group: players, sphere: 0.5, graze: {radius: 2, when: enter, every: 0.2}, recovery: 0.4, position: [0, -5], move: {x: "3*sin(60*t)"}}
    - {name: shield, group: shields, team: 3, sphere: 1, position: [-8, -6]}
    - {name: thrower, group: ships, sphere: 0.3, invulnerable: 3.2, position: [-11, -6], velocity: [0, 0.1]}
    - {name: wall, group: walls, box: [20, 1, 4], position: [0, 9], rotation: {angle: 5}}
    - {name: cage, group: walls, sphere: 14, hollow: true}
    - {name: floor, group: walls, plane: [0, 0, 1], position: [0, 0, -2]}
    - {name: rock, group: walls, mesh: wedge.obj, scale: 2, position: [7, 0]}
    - name: ship
      group: ships
      team: 2
      health: 500
      position: [-4, 2]
      capsule: {radius: 1, from: [-1, 0], to: [1, 0]}
      spin: {speed: 10}
      parts:
        - {name: gun, sphere: 0.5, position: [2, 0], health: 20, spin: {speed: 90}}
        - {box: [1, 1, 1], position: [0, 2], group: walls, damage_share: 0.5}
  fields:
    - {acceleration: [0.2, 0], bullets: [dart, missile, boomerang]}
    - {sphere: 3, position: [4, -4], pull: "2*rank", drag: 0.2, except_team: 2, move: {y: "sin(90*t)"}}
    - {sphere: 2.5, position: [-2, -1], time_scale: 0.5}
    - {box: [2, 8, 2], position: [4, 2], spin: {speed: 20}, change: {turn: 20, over: 0.5}}
  fire:
    - {beam: glare, position: [-8, -3.5]}
    - {emitter: sower, position: [1, -3]}
    - {emitter: miner, position: [-8, 5]}
    - {emitter: lancer, position: [-9.5, 5]}
    - {emitter: thrower, attach: thrower, shooter: thrower}
    - {emitter: freezer, position: [3, 3]}
    - {emitter: boss, attach: ship, attach_part: gun, shooter: ship, target: player, team: 2}
    - {emitter: flowers, position: [3, 3]}
    - {emitter: figures}
    - {emitter: sniper, position: [0, 2], velocity: [0.2, 0]}
    - {emitter: mortar, position: [-2, 0]}
    - {pattern: flower, age: 1, time_scale: 0.5, user_data: 4, velocity: [1, 0], attach: ship}
    - {bulletml: script, scale: 0.03, rank: 1, target: player}
    - {time: 1, set: {rank: 2}}
    - {time: 3.21, change: {bullets: [knife], become: ember}}
    - {time: 4, set: {health: 40}}
    - {time: 4.5, cancel: {sphere: 3, bullets: [orb, spark]}}
