# The recipe of `zero` with a larger network, for a data-centre card and 16 cores. It has not been run on one.
extends: zero
backend: webgpu
iterations: 10000
minutes: 10
network:
  width: 64
  depth: 4
selfPlay:
  games: 8192
  minOpening: 7
replay:
  capacity: 4000000
training:
  batchSize: 2048
  learningRate: 0.003
