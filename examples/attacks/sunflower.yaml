# One seed at a time, each a golden angle further round, slowing as it goes.
bulletweave: 1

bullets:
  gold: {radius: 0.03, lifetime: 6, color: "#ffb627"}
  rust: {radius: 0.03, lifetime: 6, color: "#ff5e3a"}

patterns:
  gold_seed:
    bullet: gold
    layers: &outward
      - ring: {count: 1, radius: 0.3, speed: 3, accel: -0.45}
      - scale: {factor: 1, speed: 0.9, resize: true}
  rust_seed: {bullet: rust, layers: *outward}

emitters:
  sunflower:
    together: true
    phases: [emitter: golds, emitter: rusts]
  golds: {pattern: gold_seed, every: 0.012, turn: 275.0155}
  rusts: {pattern: rust_seed, every: 0.012, turn: 275.0155, delay: 0.006, angle: 137.5078}

preview: {time: 4.5, radius: 10, trail: 0.05}
