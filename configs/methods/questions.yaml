# The defaults of a network that gives a policy, a value and each action's chances: `relational`, `resnet-chances`,
# or a module with three outputs. Other keys have those of docs/configuration.md.
iterations: 44
network:
  width: 32
  depth: 4
search:
  # Most simulations end in a proof and cost little, so it is the evaluations that limit a search.
  simulations: 1000
  evaluations: 10
  transpositions: true
selfPlay:
  games: 1024
  gamesPerJob: 128
  emptyBoardShare: 0
  minOpening: 12
  maxOpening: 22
  temperature: 4
replay:
  capacity: 100000
training:
  optimizer: muon
  reuse: 4
  batchSize: 256
  learningRate: 0.005
  weightDecay: 0.03
  valueWeight: 0.5
  actionValueWeight: 3
  averagingSteps: 20
# Judging takes about a tenth of a run. A small search buys more games, and so a narrower margin.
arena:
  games: 20
  simulations: 25
  searchPositions: 150
  closingGames: 800
