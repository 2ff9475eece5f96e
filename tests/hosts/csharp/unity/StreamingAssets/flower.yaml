# A flat attack with a mesh, for the Unity sample to download.
bulletweave: 1
bullets:
  petal: {}
patterns:
  flower: {bullet: petal, layers: [{scale: {factor: 1, speed: 1}}, {mesh: {file: meshes/petals.obj}}]}
emitters:
  bloom: {pattern: flower, every: 1}
