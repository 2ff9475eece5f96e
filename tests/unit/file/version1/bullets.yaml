bulletweave: 1
$schema: attack.schema.json
anchors:
  - &small {radius: 0.05, lifetime: 2}
bullets:
  plain:
  slug:
    <<: *small
    size: [0.3, 0.1]
    damage: 4
    hurts: [ships, default]
    pierce: {count: 2, keep: 0.5, delay: 0.25, by_part: true}
    facing: velocity
    stretch: 0.05
    trail: 1
    color: "#4fd8ffc0"
    user: {sprite: rice, frames: [1, 2]}
    user_data: 7
    culling: after_entry
  grenade:
    size: 0.2
    lifetime: 1.5
    stopped_by: walls
    acceleration: [0, 0, -9.8]
    drag: 0.1
    bounce: {count: unlimited, keep: 0.5, scatter: 5, friction: 0.3}
    explosion: {radius: 2, damage: 5, edge: 0.5, on_impact: false, on_lifetime: true}
    culling: outside
    facing: node
    children:
      - {pattern: sparks, trigger: death, heading: world}
      - {pattern: sparks, trigger: hit, heading: normal}
  missile:
    lifetime: forever
    thrust: 2
    min_speed: 1
    max_speed: 9
    turn: 10
    homing: {turn: 90, groups: [ships], range: 50}
    culling: never
    facing: camera
    children:
      - {pattern: sparks, trigger: time, delay: 0.1, every: 0.5, count: 3, heading: velocity}
      - {pattern: sparks, delay: 0.2, heading: target, groups: [ships]}
  弾: {<<: *small, pierce: 1, bounce: 1, sticks: true, stopped_by: [walls], color: "#f80"}
patterns:
  sparks: {bullet: 弾, release: 0.1, layers: [ring: {count: 4, speed: 2}]}
scene:
  fire:
    - {bullet: plain}
    - {bullet: slug, velocity: [9, 0]}
    - {bullet: grenade, velocity: [0, 1, 3]}
    - {bullet: missile, velocity: [0, -1]}
