# A boss that flies a figure of eight in six seconds. It drops a wake of embers, and fires rings.
bulletweave: 1
bullets:
  ember: {radius: 0.12, lifetime: 5.9, color: "#ffb13d"}
  orb: {radius: 0.11, lifetime: 1.6, color: "#5ac8ff"}
patterns: {ring: {bullet: orb, layers: [ring: {count: 24, speed: 2.5}]}}
emitters:
  wake: {bullet: ember, every: 0.0625}
  rings: {pattern: ring, every: 0.75, turn: 7.5}
  guns: {phases: [emitter: wake, emitter: rings], together: true}
preview: {time: 5.6, radius: 9, trail: 0.15}
scene:
  targets:
    - {name: boss, sphere: 0.6, move: {x: "7*sin(60*t)", y: "3.5*sin(120*t)"}}
  fire:
    - {emitter: guns, attach: boss, shooter: boss}
