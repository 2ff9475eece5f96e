bulletweave: 1
bullets:
  orb: {radius: 0.15, color: "#5ad1ff"}
patterns:
  ring: {bullet: orb, layers: [ring: {count: 36, speed: 1}]}
