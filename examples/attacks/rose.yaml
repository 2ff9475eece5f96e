# A rose, r = cos(petals * angle), which opens as it turns. An odd number gives that many petals.
bulletweave: 1
parameters: {petals: 5}
bullets: {red: {radius: 0.09, lifetime: 6, color: "#ff3d6e"}}
patterns:
  rose:
    bullet: red
    layers:
      - rotate: {speed: 10}
      - curve: {count: 180, x: "cos(petals*180*u) * cos(180*u)", y: "cos(petals*180*u) * sin(180*u)", factor: 0, speed: 2}
emitters: {garden: {pattern: rose, every: 1.5, turn: 36}}
preview: {time: 4, radius: 8.6, trail: 0.05}
