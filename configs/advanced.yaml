# A longer run of the default recipe under the advanced rules, where the 2x2 squares win too. It makes the shipped model for them.
rules: advanced
backend: wasm
seed: 1
iterations: 50
network:
  depth: 2
search:
  transpositions: true
selfPlay:
  games: 2000
  minOpening: 6
  maxOpening: 16
replay:
  capacity: 1000000
training:
  learningRate: 0.008
  finalLearningRate: 0.0001
  scheduleIterations: 50
  weightDecay: 0.05
  averagingSteps: 100
arena:
  games: 4
