bulletweave: 1
bullets: {plain: {}, marked: {radius: 0.2}}
bulletml:
  shot: {file: script.xml, bullet: plain, labels: {big: marked}}
scene:
  fire:
    - {bulletml: shot, scale: 0.05, rank: 1, rand: 0.5, aim: [0, -5]}
