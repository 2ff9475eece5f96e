# Grenades bounce down a ramp, roll, and burst into sparks when their fuses run out.
bulletweave: 1

bullets:
  grenade:
    radius: 0.2
    lifetime: 3.2
    acceleration: [0, -12]
    hurts: [crates]
    stopped_by: [ground]
    bounce: {count: unlimited, keep: 0.72, friction: 0.15}
    explosion: {radius: 2, damage: 10}
    children: [{pattern: sparks, trigger: death, heading: world}]
    color: "#7dff6b"
  spark:
    radius: 0.05
    lifetime: 0.9
    acceleration: [0, -12]
    hurts: []
    stopped_by: [ground]
    sticks: true
    color: "#ffa53d"

patterns:
  sparks:
    bullet: spark
    release: 0.02
    layers:
      - rotate: {angle: 90}
      - arc: {count: 36, spread: 150, speed: 8, scatter: 0.35}

emitters:
  mortar: {bullet: grenade, every: 0.3, speed: {base: 7, random: 1}, angle: {base: 68, random: 6}}

scene:
  targets:
    - {name: floor, group: ground, box: [18, 0.4, 2], position: [0, -6]}
    - {name: ramp, group: ground, box: [7, 0.3, 2], position: [-4, -1], rotation: {angle: -10}}
    - {name: wall, group: ground, box: [0.4, 8, 2], position: [8.8, -2]}
    - {name: crate, group: crates, box: [1.2, 1.2, 1.2], position: [7.6, -5.2], health: 25}
  fire:
    - {emitter: mortar, position: [-8, 3]}

preview: {time: 4, radius: 9.5, trail: 1.5}
