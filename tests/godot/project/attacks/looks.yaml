bulletweave: 1
bullets:
  top: {radius: 2, color: "#0000ff", draw_order: 1}
  under: {radius: 2, color: "#ff0000"}
  over: {radius: 2, color: "#00ff00"}
  mist: {radius: 2, color: "#00ff00", fade_in: 2, fade_out: 2}
  blade: {size: [4, 1, 1], spin: 90}
patterns:
  rainbow: {bullet: under, layers: [line: {count: 3, length: 12, gradient: ["#ff0000", "#0000ff"]}]}
