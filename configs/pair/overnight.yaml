# Stands in for `overnight` where the network searches with PUCT.
backend: wasm
iterations: 400
network:
  width: 96
  depth: 3
search:
  simulations: 200
selfPlay:
  games: 6400
  minOpening: 8
  maxOpening: 17
replay:
  capacity: 3000000
training:
  batchSize: 4096
  shards: 16
  learningRate: 0.003
  finalLearningRate: 0.0001
  scheduleIterations: 400
arena:
  games: 200
  searchPositions: 600
