# The whole pipeline in a few seconds, with any network, to check that it works.
backend: wasm
iterations: 3
search:
  simulations: 25
  evaluations: 4
selfPlay:
  games: 32
  gamesPerJob: 16
  emptyBoardShare: 0
  minOpening: 16
  maxOpening: 20
replay:
  capacity: 50000
training:
  reuse: 2
  batchSize: 64
arena:
  games: 2
  simulations: 4
  searchPositions: 6
  policyPositions: 150
  closingGames: 4
