# The screen freezes: the hail stops and turns to ice. A second later the ice drifts off sideways.
bulletweave: 1
bullets:
  hail: {radius: 0.13, lifetime: 8, color: "#ff5a8c"}
  ice: {radius: 0.15, lifetime: 6, color: "#9fe6ff", changes: [{at: 1, turn: 90}, {at: 1, speed: 2, over: 2}]}
patterns: {ring: {bullet: hail, layers: [ring: {count: 24, speed: 4}]}}
emitters:
  freeze:
    loops: unlimited
    phases: [{emitter: spray, duration: 2}, {change: {bullets: [hail], speed: 0, become: ice}, duration: 2}]
  spray: {pattern: ring, every: 0.25, turn: 4}
preview: {time: 4.8, radius: 9, trail: 1.5}
