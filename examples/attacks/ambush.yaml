# Rings fade in, harmless for a second. Then they turn solid and close in.
bulletweave: 1
bullets:
  ghost: {radius: 0.25, hurts: [], fade_in: 1, color: "#b48cff", changes: [{at: 1, turn: 180, speed: 2, become: orb}]}
  orb: {radius: 0.18, lifetime: 2.5, fade_out: 0.3, color: "#ff5a8c"}
patterns: {circle: {bullet: ghost, layers: [ring: {count: 36, radius: 5, speed: 2}]}}
emitters: {trap: {pattern: circle, every: 0.4, turn: 5}}
preview: {time: 2.95, radius: 7.6, trail: 0.1}
scene:
  targets:
    - {name: player, sphere: 0.3, position: [5.5, 0]}
  fire:
    - {emitter: trap}
