# The whole pipeline in a few seconds, with any network, to check that it works.
backend: wasm
iterations: 3
search:
  simulations: 25
selfPlay:
  games: 64
  gamesPerJob: 32
replay:
  capacity: 50000
training:
  reuse: 2
  batchSize: 128
  scheduleIterations: 3
arena:
  games: 2
  simulations: 10
  searchPositions: 12
