# The recipe of `zero` with a larger network, for a data-centre card and 16 cores. It has not been run on one.
# At 50,000 samples learned a second, beside their self-play, it takes about 10 minutes.
extends: zero
backend: webgpu
iterations: 56
network:
  width: 64
  depth: 6
selfPlay:
  games: 16384
  minOpening: 8
replay:
  capacity: 1000000
training:
  batchSize: 2048
  learningRate: 0.004
  finalLearningRate: 0.0001
