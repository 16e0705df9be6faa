# The recipe of `strong` under the advanced rules, where the 2x2 squares win too. It makes the shipped model for them.
rules: advanced
backend: wasm
seed: 1
iterations: 200
network:
  depth: 2
search:
  simulations: 60
  transpositions: true
selfPlay:
  minOpening: 6
  maxOpening: 14
replay:
  capacity: 2000000
training:
  reuse: 3
  batchSize: 4096
  learningRate: 0.005
  finalLearningRate: 0.00005
  scheduleIterations: 150
  weightDecay: 0.02
  averagingSteps: 500
arena:
  games: 4
  searchPositions: 90
