# Rockets that burst when they die. The stars leave their tree at once, to drift and fall.
bulletweave: 1

anchors:
  - &rocket {radius: 0.12, lifetime: 1.3, acceleration: [0, 0, -6], color: "#ffe9c4"}
  - &star {radius: 0.07, lifetime: 2.2, acceleration: [0, 0, -1.6], drag: 1.3}
  - &shell [sphere: {count: 170, speed: 7, scatter: 0.06}]

bullets:
  red_rocket: {<<: *rocket, children: [{pattern: red_burst, trigger: death}]}
  blue_rocket: {<<: *rocket, children: [{pattern: blue_burst, trigger: death}]}
  gold_rocket: {<<: *rocket, children: [{pattern: gold_burst, trigger: death}]}
  red: {<<: *star, color: "#ff4f7b"}
  blue: {<<: *star, color: "#45b8ff"}
  gold: {<<: *star, color: "#ffb93d"}

patterns:
  red_burst: {bullet: red, release: 0.02, layers: *shell}
  blue_burst: {bullet: blue, release: 0.02, layers: *shell}
  gold_burst: {bullet: gold, release: 0.02, layers: *shell}

emitters:
  reds: {bullet: red_rocket, speed: 12, every: 2.4, angle: {base: 0, random: 4}}
  blues: {bullet: blue_rocket, speed: 15, every: 2.4, delay: 0.25}
  golds: {bullet: gold_rocket, speed: 10, every: 2.4, delay: 0.55}

scene:
  fire:
    - {emitter: reds, position: [-2, 0, 0], rotation: {axis: [0, 1, 0], angle: -100}}
    - {emitter: blues, position: [0, 2, 0], rotation: {axis: [0, 1, 0], angle: -85}}
    - {emitter: golds, position: [2, -2, 0], rotation: {axis: [0, 1, 0], angle: -78}}

preview: {time: 2.8, yaw: 0, pitch: 8, trail: 1.2}
