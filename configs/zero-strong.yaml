# The recipe of `zero`, sized for under 2 hours on 2 cores.
extends: zero
iterations: 176
selfPlay:
  games: 2048
  minOpening: 10
replay:
  capacity: 300000
training:
  batchSize: 512
  learningRate: 0.004
  finalLearningRate: 0.0001
  scheduleIterations: 176
  averagingSteps: 50
