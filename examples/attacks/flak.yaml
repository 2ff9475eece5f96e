# A proximity fuse: a shell that comes within 1.5 of the plane bursts into splinters.
bulletweave: 1
bullets:
  shell:
    <<: {radius: 0.12, lifetime: 3, trail: 1, color: "#ffb13d"}
    explosion: {radius: 2, damage: 8, on_impact: false}
    changes: [{near: {groups: [planes], within: 1.5}, fire: burst, inherit: 0.2, end: true}]
  splinter: {radius: 0.05, lifetime: 0.7, fade_out: 0.3, color: "#ff6b5a"}
patterns: {burst: {bullet: splinter, layers: [ring: {count: 24, speed: 4}]}}
emitters: {gun: {bullet: shell, speed: 9, every: 0.2, angle: "90 + 30*sin(70*volley)"}}
preview: {time: 2.68, center: [0, 0], radius: 7.5, trail: 0.8}
scene:
  targets:
    - {name: plane, group: planes, sphere: 0.5, move: {x: "4*sin(60*t - 120)"}, position: [0, 3]}
  fire:
    - {emitter: gun, position: [0, -7]}
