# A black hole: one field pulls the stream off its course, and a smaller one swallows what falls in.
bulletweave: 1
bullets: {dust: {radius: 0.06, lifetime: 8, trail: 1}}
patterns:
  front:
    bullet: dust
    release: 0
    layers:
      - line: {count: 24, length: 9, gradient: ["#5ac8ff", "#ff5a8c", "#ffd36e"]}
      - ring: {count: 1, speed: 4}
emitters: {stream: {pattern: front, every: 0.5}}
preview: {time: 4.5, center: [0, 0], radius: 7.5, trail: 2.5}
scene:
  fields:
    - {sphere: 5, pull: 6}
    - {sphere: 1, change: {end: true}}
  fire:
    - {emitter: stream, position: [-8, 2.5]}
