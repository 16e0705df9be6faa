# The recipe of `zero` with a deeper network, sized for under 2 hours on 2 cores.
extends: zero
iterations: 150
network:
  depth: 6
selfPlay:
  games: 2048
  minOpening: 11
  maxOpening: 20
replay:
  capacity: 300000
training:
  batchSize: 1024
  learningRate: 0.005
  finalLearningRate: 0.0001
  averagingSteps: 40
