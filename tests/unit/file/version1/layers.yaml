bulletweave: 1
parameters: {rank: 1}
bullets: {a: {}, b: {}}
patterns:
  shapes:
    bullet: a
    layers:
      - rotate: {axis: [0, 1, 1], angle: 10, speed: 20, accel: 5}
      - scale: {factor: 2, speed: 0.1, accel: 0.1, resize: true}
      - scale: {factor: [1, 2], speed: [0, 0, 1]}
    fork:
      - layers: [linear: {paths: [{start: [1, 0], direction: [0, 1, 0]}, {}], distance: 1}]
      - layers: [mesh: {file: wedge.obj, scale: 2, up: y, weld: true, distance: 1}]
      - layers: [ring: {count: 3, radius: 1, bullets: [a, b]}]
      - layers: [arc: {count: 3, spread: 90, radius: 1, ramp: [1, 2]}]
      - layers: [spiral: {count: 3, spread: 720, radius: 1, scatter: 0.1}]
      - layers: [cone: {count: 3, spread: 30, radius: 1, active: [0, 9]}]
      - layers: [sphere: {count: 3, radius: 1, active: [0.5]}]
      - layers: [line: {count: 3, axis: [1, 0], length: 2}]
      - layers: [grid: {cells: [2, 2, 2], spacing: 1}]
      - layers: [polygon: {sides: 3, count: 6, radius: 1}]
      - layers: [jitter: {offset: [1, 1], spread: 10, strength: 0.5}]
      - bullet: b
        release: forever
        layers:
          - ring:
              count: {base: 2, per_parameter: {rank: 2}}
              speed: {base: 1, per_volley: 0.5, cycle: 3, random: 0.1}
              wait: 0.1
              loop: 6
              ease: {speed: 0, time: 1}
              wave: {amplitude: 0.2, period: 1, phase: 90}
              keys:
                - {time: 0, value: 0, ease: linear}
                - {time: 1, value: 1, ease: in}
                - {time: 2, value: 2, ease: out}
                - {time: 3, value: 1, ease: in_out}
                - {time: 4, value: 0, ease: step}
