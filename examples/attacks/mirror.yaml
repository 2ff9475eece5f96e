# Rice reflects off the left and right of the screen, once, and changes colour as it does.
bulletweave: 1
bullets:
  rice: &rice {radius: 0.08, size: [0.2, 0.08, 0.08], facing: velocity, lifetime: 8, color: "#7dffb0"}
  fresh: {<<: *rice, color: "#ffd36e", edges: {reflect: [x], count: 1}, changes: [{when: edge, become: rice}]}
patterns: {fan: {bullet: fresh, layers: [arc: {count: 25, spread: 160, speed: 5}]}}
emitters: {sower: {pattern: fan, every: 0.8}}
preview: {time: 2.7, trail: 0.5}
scene:
  bounds: {min: [-5, -6], max: [5, 6]}
  fire:
    - {emitter: sower, position: [0, 5], rotation: {angle: -90}}
