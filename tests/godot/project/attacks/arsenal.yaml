bulletweave: 1
parameters: {arms: 3}
bullets:
  orb: {radius: 0.5, damage: 2, color: "#ff0000"}
  ray: {radius: 0}
  big: {radius: 2, color: "#ffffff"}
  dart: {radius: 0.5, size: [3, 1, 1], facing: velocity, color: "#ffffff"}
  rubber: {radius: 0.5, hurts: [], stopped_by: [walls], bounce: 1}
  ghost: {radius: 0.5, hurts: [players]}
  seeker: {homing: {turn: 360}}
  bomb: {lifetime: 0.5, explosion: {radius: 3}}
  comet: {radius: 0.1, trail: 1}
beams:
  lance: {warning: 0.5, duration: 10, length: 8, radius: 1, damage: 6, stopped_by: [walls], color: "#00ff00"}
patterns:
  single: {bullet: orb, layers: [ring: {count: 1, speed: 10}]}
  ring: {bullet: orb, layers: [ring: {count: {base: 1, per_parameter: {arms: 1}}, speed: 10}]}
  corners: {bullet: orb, layers: [mesh: {file: assets/triangle.obj}]}
emitters:
  thrice: {pattern: single, every: 0.25, count: 3}
  stream: {pattern: single, every: 0.1, angle: {base: 0, random: 10}}
  sniper: {bullet: orb, speed: 20, aim: direct, count: 1}
  laser: {beam: lance, count: 1}
bulletml:
  script: {file: ../attacks/assets/script.xml, bullet: orb}
