# Self-attention over cells and pieces. It is the slowest network, so it plays few games.
backend: wasm
iterations: 8
network:
  type: attention
  depth: 2
search:
  simulations: 16
selfPlay:
  games: 96
  gamesPerJob: 48
training:
  batchSize: 128
  scheduleIterations: 8
# TF.js is slow on single positions, so an arena with search would take most of the run.
arena:
  games: 8
  simulations: 0
  searchPositions: 0
