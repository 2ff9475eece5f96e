# Knives fly out, slow to a stop and aim at the player. Then they stop and aim once more.
bulletweave: 1
bullets:
  knife:
    <<: {radius: 0.07, hitbox: {length: 0.5}, lifetime: 5, trail: 1, color: "#7fd4ff"}
    changes:
      - {at: 0.5, every: 1.5, count: 2, speed: 0, over: 0.5}
      - {at: 1.5, every: 1.5, count: 2, aim: [players], speed: 6}
patterns: {fan: {bullet: knife, layers: [ring: {count: 20, speed: 6}]}}
emitters: {thrower: {pattern: fan, every: 4}}
preview: {time: 3.45, center: [1, -1.5], radius: 7.5, trail: 8}
scene:
  targets:
    - {name: player, group: players, sphere: 0.3, position: [-13, -8], velocity: [6, 0]}
  fire:
    - {emitter: thrower}
