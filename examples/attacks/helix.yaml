# Two strands and their rungs, twisting as they travel.
bulletweave: 1

bullets:
  cyan: {radius: 0.2, lifetime: 5, color: "#2fd8ff"}
  pink: {radius: 0.2, lifetime: 5, color: "#ff4fa3"}
  rung: {radius: 0.07, lifetime: 5, color: "#ffd98a"}

patterns:
  pair:
    layers:
      - linear: {paths: [direction: [0, 0, 1]], speed: 3}
      - rotate: {speed: 40}
    fork:
      - layers:
          - ring: {count: 2, radius: 0.3, speed: 0.8, bullets: [cyan, pink]}
      - bullet: rung
        layers:
          - line: {count: 13, axis: [1, 0, 0], length: 0.5, speed: 1.4}

emitters:
  helix: {pattern: pair, every: 0.06, turn: 13}

preview: {time: 4.5, yaw: 20, pitch: 22, trail: 0.12}
