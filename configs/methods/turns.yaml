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
arena:
  games: 8
