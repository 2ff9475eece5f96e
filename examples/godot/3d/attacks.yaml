# The 3D demo's attacks. Save this file while the demo runs, and it takes effect.
bulletweave: 1

anchors:
  - &hostile {lifetime: 6, hurts: [players], stopped_by: [pillars]}

bullets:
  pearl: {<<: *hostile, radius: 0.14, color: "#ff5a8c"}
  shard: {<<: *hostile, radius: 0.12, size: [0.35, 0.12, 0.12], color: "#4fc3ff"}
  grenade:
    radius: 0.22
    lifetime: 4
    hurts: [players]
    stopped_by: [walls, pillars]
    acceleration: [0, -9.8, 0]
    bounce: {count: 3, keep: 0.7}
    trail: 1
    color: "#ffb347"

beams:
  sweep: {warning: 1, duration: 4, turn: 25, length: 20, radius: 0.16, hurts: [players], stopped_by: [pillars], color: "#5cffc1"}

patterns:
  flower:
    bullet: pearl
    layers:
      - rotate: {speed: 12}
      - ring: {count: 7, radius: 1, speed: 3}
      - rotate: {axis: [1, 0, 0], speed: 140}
      - rotate: {axis: [0, 1, 0], angle: 90}
      - ring: {count: 8, radius: 0.6}
  shards:
    bullet: shard
    layers: [ring: {count: 48, radius: 1, speed: 5}]
  grenades:
    bullet: grenade
    release: 0
    layers:
      - ring: {count: 6}
      - linear: {paths: [{direction: [3.5, 0, 9]}], speed: 1}

emitters:
  turret: {together: true, phases: [emitter: flower, emitter: shards, emitter: grenades, emitter: sweeps]}
  flower: {pattern: flower, every: 0.7, turn: 17}
  shards: {pattern: shards, every: 1.1}
  grenades: {pattern: grenades, every: 1.4, turn: 30}
  sweeps: {beam: sweep, every: 0, burst: 3, rest: 6, turn: 120}
