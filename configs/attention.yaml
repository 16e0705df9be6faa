# Self-attention over cells and pieces. TF.js takes about 10 ms for a position, so it plays few games.
backend: wasm
iterations: 6
network:
  type: attention
  depth: 1
search:
  simulations: 16
selfPlay:
  games: 48
  gamesPerJob: 24
training:
  batchSize: 64
# TF.js is slow on single positions, so an arena with search would take most of the run.
arena:
  games: 8
  simulations: 0
  searchPositions: 0
  policyPositions: 600
