# Stands in for `advanced` where the network searches with PUCT.
rules: advanced
backend: wasm
seed: 1
iterations: 30
selfPlay:
  minOpening: 10
training:
  scheduleIterations: 30
