# A heart, drawn by a curve of u, that beats as it grows, by a factor of t.
bulletweave: 1
bullets: {pink: {radius: 0.13, lifetime: 8, color: "#ff7ab8"}}
patterns:
  heart:
    bullet: pink
    layers:
      - scale: {factor: "t * (1 + abs(sin(180*t)) / 8) / 8"}
      - curve: {count: 96, x: "16 * sin(360*u)^3", y: "13*cos(360*u) - 5*cos(720*u) - 2*cos(1080*u) - cos(1440*u)"}
emitters: {beat: {pattern: heart, every: 1}}
preview: {time: 3.95, radius: 9.5, trail: 0.03}
