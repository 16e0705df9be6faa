# The textbook recipe, kept as the control: a ResNet, plain PUCT, games from the empty board. About 12 minutes on 2 cores.
backend: wasm
iterations: 30
network:
  type: resnet
  depth: 3
search:
  simulations: 100
  pruneUnsafe: false
  proofs: false
  transpositions: false
  backup: mean
selfPlay:
  games: 128
  gamesPerJob: 64
  emptyBoardShare: 1
  temperature: 1
  temperatureUntil: 6
targets:
  policy: visits
  outcomeShare: 1
  innerVisits: 0
replay:
  capacity: 20000
training:
  reuse: 4
  batchSize: 128
  learningRate: 0.002
  actionValueWeight: 0
  averagingSteps: 1
