# Fans of needles that bounce round a room with a pillar in it.
bulletweave: 1

bullets:
  teal: &needle
    radius: 0.07
    lifetime: 8
    hurts: []
    stopped_by: [walls]
    bounce: {count: 4}
    stretch: 0.04
    color: "#2fe6c8"
  amber: {<<: *needle, color: "#ffa53d"}

patterns:
  fans:
    layers:
      - ring: {count: 6, bullets: [teal, amber]}
      - arc: {count: 25, spread: 48, radius: 1.5, speed: 5}

emitters:
  gun: {pattern: fans, every: 0.9, turn: 60}

scene:
  targets:
    - {name: pillar, group: walls, sphere: 1}
    - {name: north, group: walls, box: [16.2, 0.2, 2], position: [0, 8]}
    - {name: south, group: walls, box: [16.2, 0.2, 2], position: [0, -8]}
    - {name: east, group: walls, box: [0.2, 16.2, 2], position: [8, 0]}
    - {name: west, group: walls, box: [0.2, 16.2, 2], position: [-8, 0]}
  fire:
    - {emitter: gun}

preview: {time: 2.4, trail: 0.3}
