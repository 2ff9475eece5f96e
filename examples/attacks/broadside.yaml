# Turrets lead a turning ship of modules. Tracers glance off; rail slugs go through, part by part.
bulletweave: 1

bullets:
  tracer:
    radius: 0.05
    lifetime: 1.6
    hurts: [ships]
    stopped_by: [ships]
    bounce: {count: 1, keep: 0.5, scatter: 25}
    stretch: 0.035
    color: "#ffb03d"
  slug:
    radius: 0.08
    lifetime: 1.5
    damage: 6
    pierce: {count: 3, keep: 0.8, by_part: true}
    stretch: 0.06
    color: "#4fd8ff"
  flak: {radius: 0.12, lifetime: 0.8, explosion: {radius: 1.5, damage: 4}, color: "#ff5a8c"}

emitters:
  gatling: {bullet: tracer, speed: 16, every: 0.03, aim: lead, angle: {base: 0, random: 5}}
  railgun: {bullet: slug, speed: 26, every: 0.12, burst: 3, rest: 0.5, aim: lead}
  cannon: {bullet: flak, speed: 13, every: 0.15, aim: lead, angle: {base: 0, random: 22}}

scene:
  targets:
    - name: cruiser
      group: ships
      position: [-2.5, 3.5]
      velocity: [1, 0]
      spin: {speed: 5}
      parts:
        - {name: hull, box: [5, 1.3, 1]}
        - {name: bow, capsule: {radius: 0.45, from: [2.9, 0], to: [4, 0]}, health: 80}
        - {name: armour, box: [2.6, 0.4, 1], position: [0, -1], health: 50}
        - {name: reactor, sphere: 0.6, position: [-0.6, 1.2], health: 60}
        - {name: port engine, box: [1.4, 0.6, 0.6], position: [-3.2, 0.6], health: 40}
        - {name: starboard engine, box: [1.4, 0.6, 0.6], position: [-3.2, -0.6], health: 40}
  fire:
    - {emitter: gatling, position: [-7, -7], target: cruiser}
    - {emitter: gatling, position: [7, -7], target: cruiser, target_part: bow}
    - {emitter: railgun, position: [2, -8], target: cruiser, target_part: reactor}
    - {emitter: cannon, position: [-2, -8], target: cruiser}

preview: {time: 2.3, radius: 9, trail: 0.3}
