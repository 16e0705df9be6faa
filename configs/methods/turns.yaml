# The defaults of the network `turns`. Other keys have those of docs/configuration.md.
iterations: 16
network:
  width: 64
  depth: 1
search:
  simulations: 25
selfPlay:
  games: 1500
  gamesPerJob: 50
  emptyBoardShare: 0.005
  minOpening: 8
  maxOpening: 20
replay:
  capacity: 500000
training:
  optimizer: adamw
  reuse: 2
  batchSize: 2048
  learningRate: 0.01
# Judging takes about a tenth of a run. A small search buys more games, and so a narrower margin.
arena:
  games: 40
  simulations: 25
  searchPositions: 600
  closingGames: 800
