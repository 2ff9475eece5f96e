# Suns carry planets, and planets carry moons. Each fork has a bullet of its own.
bulletweave: 1

bullets:
  sun: {radius: 0.42, lifetime: 12, color: "#ffb347"}
  planet: {radius: 0.17, lifetime: 12, color: "#3fd0c9"}
  moon: {radius: 0.07, lifetime: 12, color: "#c9a7ff"}

patterns:
  orrery:
    layers:
      - rotate: {speed: 12}
      - ring:
          count: 5
          keys: [{time: 0, value: 0}, {time: 2, value: 6, ease: out}]
    fork:
      - bullet: sun
      - layers:
          - rotate: {speed: 70}
          - ring: {count: 4, radius: 2.3}
        fork:
          - bullet: planet
          - bullet: moon
            layers:
              - rotate: {speed: -260}
              - ring: {count: 3, radius: 0.65}

preview: {time: 5, trail: 1.6}
