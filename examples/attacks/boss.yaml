# A fight in three phases. The game sets `health` and `difficulty`; here the scene stands in for it.
bulletweave: 1

parameters:
  health: 100
  difficulty: 1

anchors:
  - &hostile {lifetime: 7, hurts: [players]}

bullets:
  rice: {<<: *hostile, radius: 0.08, size: [0.2, 0.09, 0.09], color: "#ff5a8c"}
  frost: {<<: *hostile, radius: 0.08, size: [0.2, 0.09, 0.09], color: "#4fc3ff"}
  dart: {<<: *hostile, radius: 0.08, stretch: 0.06, color: "#ffd36e"}
  pearl: {<<: *hostile, radius: 0.11, color: "#b98cff"}
  ember: {<<: *hostile, radius: 0.08, color: "#ff8a3d"}
  seed:
    <<: *hostile
    radius: 0.3
    lifetime: 1.6
    color: "#5cffc1"
    children: [{pattern: blossom, trigger: death}]
  jade: {<<: *hostile, radius: 0.08, size: [0.2, 0.09, 0.09], color: "#3dffb5"}

beams:
  lance: {warning: 1, duration: 1.6, turn: -12, radius: 0.2, hurts: [players], color: "#ff3d6e"}

patterns:
  sunwise:
    bullet: rice
    layers:
      - rotate: {speed: 10}
      - ring: {count: &arms {base: 5, per_parameter: {difficulty: 3}}, radius: 0.8, speed: 2.8}
  widdershins:
    bullet: frost
    layers:
      - rotate: {speed: -10}
      - ring: {count: *arms, radius: 0.8, speed: 2.8}
  darts:
    bullet: dart
    layers:
      - arc: {count: 3, spread: 24, speed: 7}
  seeds:
    bullet: seed
    layers:
      - ring: {count: 6, speed: 6, ease: {speed: 0, time: 1.6}}
  blossom:
    bullet: jade
    layers:
      - rotate: {speed: 20}
      - ring: {count: {base: 18, per_parameter: {difficulty: 10}}, speed: 1.8}
  star:
    layers:
      - ring: {count: 2, bullets: [pearl, ember]}
      - polygon: {sides: 3, count: 96, radius: 0.6, speed: 3.6}

emitters:
  boss:
    phases:
      - {emitter: lattice, until: {parameter: health, below: 66}}
      - {duration: 0.5}
      - {emitter: garden, until: {parameter: health, below: 33}}
      - {duration: 0.5}
      - {emitter: fury, until: {parameter: health, below: 0}}

  lattice: {together: true, phases: [emitter: sunwise, emitter: widdershins, emitter: sniper]}
  sunwise: {pattern: sunwise, every: 0.11, turn: 5}
  widdershins: {pattern: widdershins, every: 0.11, turn: -5}
  sniper: {pattern: darts, aim: lead, speed: 7, every: 0.1, burst: 4, rest: 1.2, hold_aim: true}

  garden: {pattern: seeds, every: 1, turn: 30}

  fury: {together: true, phases: [emitter: stars, emitter: lances]}
  stars: {pattern: star, every: 1.1, turn: 30}
  lances: {beam: lance, every: 0, burst: 6, rest: 2.6, turn: 60}

scene:
  bounds: {min: [-14, -14], max: [14, 14]}
  targets:
    - name: player
      group: players
      sphere: 0.15
      graze: 0.7
      position: [-3, -8]
      velocity: [0.3, 0]
  fire:
    - {emitter: boss, target: player}
    - {time: 6, set: {health: 60}}
    - {time: 6, cancel: {}}
    - {time: 12, set: {health: 30}}
    - {time: 12, cancel: {}}
    - {time: 20, set: {health: 0}}

preview: {time: 5, radius: 10, trail: 0.12}
