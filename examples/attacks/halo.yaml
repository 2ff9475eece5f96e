# A mesh as an attack: each vertex of a torus flies along its normal, inside a shell of sparks.
bulletweave: 1

bullets:
  mint: {radius: 0.07, lifetime: 6, color: "#3dffb5"}
  sky: {radius: 0.07, lifetime: 6, color: "#3d9bff"}
  ember: {radius: 0.06, lifetime: 6, color: "#ff7a3d"}

patterns:
  halo:
    layers:
      - rotate: {speed: 20}
    fork:
      - layers:
          - scale: {factor: 1, speed: 1.2}
          - mesh: {file: meshes/torus.obj, speed: 0.04, bullets: [mint, sky]}
      - bullet: ember
        layers:
          - sphere: {count: 260, speed: 0.6}

emitters:
  pulse: {pattern: halo, every: 4}

preview: {time: 3, yaw: 20, pitch: 42, trail: 0.5}
