# Makes the shipped model for the standard rules.
backend: wasm
seed: 1
iterations: 120
network:
  depth: 2
search:
  simulations: 40
  transpositions: true
selfPlay:
  games: 2000
  minOpening: 6
  maxOpening: 18
replay:
  capacity: 2000000
training:
  batchSize: 4096
  learningRate: 0.006
  finalLearningRate: 0.00005
  scheduleIterations: 120
  weightDecay: 0.03
  averagingSteps: 500
arena:
  games: 4
  searchPositions: 90
