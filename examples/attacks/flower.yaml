# A turning ring of six, each of which is a spinning ring of five.
bulletweave: 1

bullets:
  petal: {radius: 0.15, lifetime: 6, color: "#ff5a8c"}
  heart: {radius: 0.2, lifetime: 6, color: "#ffd36e"}

patterns:
  flower:
    layers:
      - rotate: {speed: 12}
      - ring: {count: 6, speed: 2.4}
    fork:
      - bullet: heart
      - bullet: petal
        layers:
          - rotate: {speed: -120}
          - ring: {count: 5, radius: 0.25, speed: 0.16}

emitters:
  bloom: {pattern: flower, every: 0.45, turn: 24}

preview: {time: 3.6, radius: 10}
