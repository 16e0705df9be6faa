# The recipe of `zero` with a deeper network and earlier starts, sized for under 2 hours on 2 cores.
extends: zero
iterations: 160
network:
  depth: 4
selfPlay:
  games: 1600
  minOpening: 7
replay:
  capacity: 2000000
training:
  batchSize: 288
  shards: 6
  learningRate: 0.002
  finalLearningRate: 0.00005
  averagingSteps: 50
