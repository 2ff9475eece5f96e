bulletweave: 1
parameters:
  wind: 0.5
bullets:
  knife:
    falloff: {by: distance, from: 1.5, to: 9, keep: 0.25}
    shootable: {group: shots, health: 2}
    edges:
      wrap: [x]
      reflect: [min_y]
      count: 2
    changes:
      - {at: 0.5, speed: 0.5, over: 0.25}
      - at: 1
        aim: [players]
        speed: 12.5
        become: dart
  dart:
    stopped_by: [walls]
    bounce: {count: 1, parried_by: [walls], hurts_shooter: true}
    homing: {turn: 20, groups: [players], lead: 0.5}
    changes:
      - {when: bounce, become: knife}
      - {near: {groups: [players], within: 1.5}, fire: puff, inherit: 0.5, end: true}
  spark: {lifetime: 0.5, edges: {wrap: [x, y]}}
patterns:
  puff: {bullet: spark, layers: [ring: {count: 3, speed: 1}]}
  fan: {bullet: knife, layers: [ring: {count: 5, speed: 6}]}
emitters:
  spray: {pattern: fan, every: 0.3}
  freeze:
    loops: unlimited
    phases:
      - {emitter: spray, duration: 0.75}
      - change: {bullets: [knife], turn: 22.5}
scene:
  bounds: {min: [-2.5, -9], max: [8, 9]}
  targets:
    - name: player
      group: players
      sphere: 0.3
      position: [0, -6]
      graze: {radius: 2.5, when: enter, every: 0.125}
      recovery: 0.2
      invulnerable: 0.5
    - {name: wall, group: walls, box: [2, 0.2], position: [1, -3]}
  fields:
    - {acceleration: [wind, 0]}
    - sphere: 1.5
      position: [3, 0]
      velocity: [0, 0.5]
      pull: 2.5
      time_scale: 0.5
    - {box: [1, 9], position: [-1, 0], change: {turn: 10}}
  fire:
    - {emitter: freeze}
    - {time: 1.23, change: {bullets: [dart], speed: 7.5}}
