bulletweave: 1
parameters: {health: 100}
bullets:
  orb: {hurts: [players]}
patterns:
  ring: {bullet: orb, layers: [ring: {count: 5, speed: 1}]}
beams:
  ray:
    warning: 0.2
    duration: 1
    length: 20
    radius: 0.2
    turn: 30
    axis: [0, 0, -1]
    damage: 2
    hurts: [players]
    stopped_by: [walls]
    color: "#ff0000"
  ribbon: {tail: 0.5, hurts: []}
emitters:
  rings: {pattern: ring, every: 0.25, count: 8, delay: 0.1, angle: 5, turn: 15, follow: true}
  sniper:
    bullet: orb
    speed: 5
    every: 0.05
    burst: 3
    rest: 0.5
    offset: [1, 0]
    aim: lead
    aim_groups: [players]
    hold_aim: true
    inherit: 0.5
  rays: {beam: ray, aim: direct}
  ribbons: {beam: ribbon, bullet: orb, speed: 2, aim: none}
  both: {together: true, phases: [emitter: rays, emitter: ribbons]}
  boss:
    loops: unlimited
    phases:
      - {emitter: rings, count: 2}
      - {emitter: sniper, until: {parameter: health, below: 50}}
      - {duration: 0.1}
      - {emitter: both, until: {parameter: health, above: 80}}
scene:
  forward: [0, 1, 0]
  up: [0, 0, 1]
  bounds: {min: [-50, -50], max: [50, 50, 50]}
  seed: 3
  when_full: recycle
  time_scale: 1
  targets:
    - {name: player, group: players, sphere: 0.3, graze: 1, position: [0, -30], velocity: [1, 0]}
    - {name: wall, group: [walls], box: [20, 1, 4], position: [0, 40], rotation: {angle: 5}}
    - {name: floor, group: walls, plane: [0, 0, 1], position: [0, 0, -5]}
    - {name: rock, group: walls, mesh: wedge.obj, position: [9, 0]}
    - name: ship
      team: 2
      health: 500
      capsule: {radius: 1, from: [-1, 0], to: [1, 0]}
      spin: {axis: [0, 0, 1], speed: 10}
      parts:
        - {name: gun, sphere: 0.5, position: [2, 0], health: 20, spin: {speed: 90}}
        - {mesh: {file: wedge.obj, scale: 0.5, up: x}, rotation: {axis: [1, 0, 0], angle: 90}}
        - {box: [1, 1, 1], velocity: [0.1, 0]}
  fire:
    - {emitter: boss, attach: ship, attach_part: gun, shooter: ship, target: player, team: 2}
    - {pattern: ring, age: 1, volley: 2, time_scale: 0.5, user_data: 4, velocity: [1, 0]}
    - {beam: ray, time: 0.5, position: [3, 3], rotation: {angle: 90}}
    - {emitter: rays, target: ship, target_part: gun, position: [5, 5]}
    - {time: 0.75, set: {health: 40}}
    - {time: 1.5, cancel: {sphere: 5, bullet: orb, team: 2, include_inactive: true}}
    - {time: 1.5, cancel: {except_team: 2}}
preview: {time: 1, center: [0, 0], radius: 10, trail: 0.5, yaw: 10, pitch: 60}
