# The defaults of a network that gives a policy and a value: `resnet`, `pair`, `dual`, `attention`, or a module with
# two outputs. TF.js runs these, so the sizes are small. Other keys have those of docs/configuration.md.
iterations: 8
network:
  width: 32
search:
  simulations: 32
  transpositions: true
selfPlay:
  games: 128
  gamesPerJob: 64
  emptyBoardShare: 0
  minOpening: 14
  maxOpening: 20
replay:
  capacity: 100000
training:
  reuse: 2.5
  batchSize: 128
  learningRate: 0.004
  weightDecay: 0.02
  averagingSteps: 20
# Judging takes about a tenth of a run. A small search buys more games, and so a narrower margin.
arena:
  games: 12
  simulations: 6
  searchPositions: 90
  closingGames: 800
