# Lasers that warn, then sweep and stop at rocks, among curved ones that follow a bullet.
bulletweave: 1

bullets:
  head: {radius: 0.12, lifetime: 3, turn: 45, hurts: [players], color: "#59f0ff"}

beams:
  ray:
    warning: 0.8
    duration: 3
    turn: 14
    length: 14
    radius: 0.16
    hurts: [players]
    stopped_by: [rocks]
    color: "#ff4f7b"
  ribbon: {tail: 1.1, duration: forever, radius: 0.1, hurts: [players], color: "#2fb8ff"}

emitters:
  lighthouse:
    together: true
    phases: [emitter: rays, emitter: ribbons]
  rays: {beam: ray, every: 0, burst: 6, rest: 2, turn: 60, angle: {base: 0, per_volley: 2}}
  ribbons: {beam: ribbon, bullet: head, speed: 5, every: 0, burst: 12, rest: 1.2, turn: 30}

scene:
  targets:
    - {name: big rock, group: rocks, sphere: 1.3, position: [6, 2.6]}
    - {name: small rock, group: rocks, sphere: 0.9, position: [-5.5, 3]}
    - {name: reef, group: rocks, box: [4, 0.8, 1], position: [-1, -7], rotation: {angle: -12}}
    - {name: player, group: players, sphere: 0.3, graze: 0.9, position: [5, -7]}
  fire:
    - {emitter: lighthouse}

preview: {time: 2.2, radius: 10}
