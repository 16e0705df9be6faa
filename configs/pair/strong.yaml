# Stands in for `strong` where the network searches with PUCT.
backend: wasm
seed: 1
iterations: 100
network:
  width: 64
  depth: 2
selfPlay:
  games: 1000
  emptyBoardShare: 0.005
targets:
  innerVisits: 5
replay:
  capacity: 600000
training:
  reuse: 3
  learningRate: 0.003
  finalLearningRate: 0.00005
  scheduleIterations: 100
  averagingSteps: 200
arena:
  games: 10
  searchPositions: 60
