# The defaults of the network `gnn`. Other keys have those of docs/configuration.md.
iterations: 32
network:
  width: 32
  depth: 1
search:
  # Each simulation tries one turn, which is a give and a placement.
  simulations: 28
selfPlay:
  games: 544
  gamesPerJob: 32
  emptyBoardShare: 0
  minOpening: 11
  maxOpening: 18
  temperature: 6
replay:
  capacity: 1000000
  growth: 0.4
training:
  optimizer: soap
  reuse: 6
  batchSize: 168
  shards: 12
  learningRate: 0.007
  finalLearningRate: 0.0001
  weightDecay: 0.15
  gradientClip: 10
  valueWeight: 0.5
  actionValueWeight: 1
  averagingSteps: 15
# Judging takes about a tenth of a run. A small search buys more games, and so a narrower margin.
arena:
  games: 20
  simulations: 16
  searchPositions: 150
  closingGames: 800
