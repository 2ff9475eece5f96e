# Polygons that leap out, slow down and turn against each other, inside a breathing crown.
bulletweave: 1

bullets:
  azure: {radius: 0.075, lifetime: 6, color: "#3fa9ff"}
  violet: {radius: 0.075, lifetime: 6, color: "#b45cff"}
  rose: {radius: 0.075, lifetime: 6, color: "#ff4f9a"}
  gold: {radius: 0.09, lifetime: 6, color: "#ffc857"}

patterns:
  mandala:
    fork:
      - bullet: azure
        layers:
          - rotate: {speed: 10}
          - ring: {count: 3}
          - polygon: {sides: 4, count: 96, speed: 8, ease: {speed: 0.3, time: 1.8}}
      - bullet: rose
        layers:
          - rotate: {speed: -10}
          - ring: {count: 4}
          - polygon: {sides: 3, count: 57, speed: 5.4, ease: {speed: 0.2, time: 1.8}}
      - bullet: gold
        layers:
          - ring: {count: 24, speed: 2, ease: {speed: 0.1, time: 1.8}}
      - bullet: violet
        layers:
          - rotate: {speed: 10}
          - ring: {count: 12, speed: 9.3, ease: {speed: 0.3, time: 1.8}}
          - rotate: {speed: -60}
          - ring: {count: 20, radius: 0.8, wave: {amplitude: 0.3, period: 2}}

emitters:
  turning: {pattern: mandala, every: 6}

preview: {time: 3, trail: 0.3}
