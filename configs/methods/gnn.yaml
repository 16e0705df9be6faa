# The defaults of the network `gnn`. Other keys have those of docs/configuration.md.
iterations: 36
network:
  width: 32
  depth: 1
search:
  # Each simulation tries one turn, which is a give and a placement. Those that reach the endgame need no evaluation.
  simulations: 24
  evaluations: 16
selfPlay:
  games: 704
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
  reuse: 5
  batchSize: 192
  shards: 12
  learningRate: 0.0045
  finalLearningRate: 0.0001
  weightDecay: 0.1
  gradientClip: 10
  actionValueWeight: 5
  averagingSteps: 15
# Judging takes about a tenth of a run. A small search buys more games, and so a narrower margin.
arena:
  games: 20
  simulations: 16
  searchPositions: 150
  closingGames: 800
