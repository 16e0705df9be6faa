# Makes the shipped `turns` model for the standard rules, which `net:N` plays.
backend: wasm
seed: 1
iterations: 176
network:
  type: turns
  depth: 2
search:
  simulations: 60
  transpositions: true
selfPlay:
  minOpening: 6
  maxOpening: 15
replay:
  capacity: 2000000
training:
  reuse: 3
  batchSize: 4096
  learningRate: 0.005
  finalLearningRate: 0.00005
  scheduleIterations: 140
  weightDecay: 0.02
  averagingSteps: 500
