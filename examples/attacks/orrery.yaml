# Suns carry planets, and planets carry moons. Each fork has a bullet of its own.
bulletweave: 1

bullets:
  sun: {radius: 0.65, lifetime: 12, color: "#ffb347"}
  planet: {radius: 0.26, lifetime: 12, color: "#3fd0c9"}
  moon: {radius: 0.1, lifetime: 12, trail: 1, color: "#a070ff"}

patterns:
  orrery:
    layers:
      - rotate: {speed: 5}
      - ring:
          count: 6
          keys: [{time: 0, value: 0}, {time: 2, value: 6.4, ease: out}]
    fork:
      - bullet: sun
      - layers:
          - rotate: {speed: 45}
          - ring: {count: 5, radius: 2.1}
        fork:
          - bullet: planet
          - bullet: moon
            layers:
              - rotate: {speed: -200}
              - ring: {count: 4, radius: 0.7}

preview: {time: 5, trail: 0.55}
