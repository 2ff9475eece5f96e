# The 2D demo's attacks. Save this file while the demo runs, and it takes effect.
bulletweave: 1

parameters: {health: 100}

anchors:
  - &hostile {lifetime: 12, hurts: [players], stopped_by: [walls]}

bullets:
  shot: {radius: 0.1, size: [0.45, 0.1, 0.1], facing: velocity, damage: 0.1, hurts: [enemies], stopped_by: [walls], color: "#7dffd0"}
  rice: {<<: *hostile, radius: 0.1, size: [0.26, 0.12, 0.12], color: "#ff5a8c"}
  frost: {<<: *hostile, radius: 0.1, size: [0.26, 0.12, 0.12], color: "#4fc3ff"}
  star: {<<: *hostile, radius: 0.2, bounce: 2, trail: 1, color: "#ffd36e"}

beams:
  lance: {warning: 1, duration: 2, turn: 10, radius: 0.25, hurts: [players], stopped_by: [walls], color: "#b98cff"}

patterns:
  shots:
    bullet: shot
    layers: [arc: {count: 3, spread: 8, speed: 24}]
  sunwise:
    bullet: rice
    layers: [rotate: {speed: 8}, ring: {count: 10, radius: 1, speed: 4}]
  widdershins:
    bullet: frost
    layers: [rotate: {speed: -8}, ring: {count: 10, radius: 1, speed: 4}]
  stars:
    bullet: star
    layers: [arc: {count: 5, spread: 100, speed: 7}]

emitters:
  boss:
    phases:
      - {emitter: calm, until: {parameter: health, below: 92}}
      - {emitter: angry}
  calm: {together: true, phases: [emitter: sunwise, emitter: widdershins, emitter: stars]}
  angry: {together: true, phases: [emitter: calm, emitter: lances]}
  sunwise: {pattern: sunwise, every: 0.14, turn: 7}
  widdershins: {pattern: widdershins, every: 0.14, turn: -7}
  stars: {pattern: stars, aim: direct, every: 1.2}
  lances: {beam: lance, every: 0, burst: 5, rest: 4, turn: 72, follow: true}
  gun: {pattern: shots, every: 0.08}
