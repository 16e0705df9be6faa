# The whole pipeline in a few seconds, to check that it works.
backend: wasm
iterations: 3
selfPlay:
  games: 150
  gamesPerJob: 25
replay:
  capacity: 50000
training:
  batchSize: 512
  scheduleIterations: 3
arena:
  games: 4
  simulations: 50
  searchPositions: 30
# Its sizes suit the default network. For a network of another method, these stand in.
methods:
  puct: pair/smoke.yaml
  questions: questions/smoke.yaml
