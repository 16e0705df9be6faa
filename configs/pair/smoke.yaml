# Stands in for `smoke` where the network searches with PUCT.
backend: wasm
iterations: 3
search:
  simulations: 50
selfPlay:
  games: 200
replay:
  capacity: 20000
training:
  batchSize: 128
  scheduleIterations: 3
arena:
  games: 10
  simulations: 50
  searchPositions: 30
