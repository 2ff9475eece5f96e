# Missiles fan out backward, speed up, and curl round onto a moving target.
bulletweave: 1

bullets:
  coral: &missile
    radius: 0.1
    lifetime: 6
    thrust: 2.5
    max_speed: 9
    homing: {turn: 95, groups: [players]}
    explosion: {radius: 1.2, damage: 3}
    facing: velocity
    size: [0.24, 0.08, 0.08]
    trail: 1
    color: "#ff6b5a"
  ice: {<<: *missile, homing: {turn: 130, groups: [players]}, color: "#59c7ff"}

patterns:
  salvo:
    release: 0.25
    layers:
      - rotate: {angle: 180}
      - arc: {count: 41, spread: 260, speed: 5, bullets: [coral, ice]}

emitters:
  launcher: {pattern: salvo, every: 3}

scene:
  targets:
    - {name: player, group: players, sphere: 0.4, position: [6, 2], velocity: [0, 0.6]}
  fire:
    - {emitter: launcher, position: [-3, -2], rotation: {angle: 30}}

preview: {time: 2.1, trail: 3}
