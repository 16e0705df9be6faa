# The recipe of `zero-strong` with a wider network, for 10 minutes on any card. The faster the card, the more iterations fit.
# A data-centre card with 16 cores should play more games than `zero-strong` does, but no card has been run.
extends: zero-strong
backend: gpu
iterations: 10000
minutes: 10
network:
  width: 64
selfPlay:
  # An eighth of them are played at once, which keeps the batches full.
  games: 16384
replay:
  capacity: 4000000
training:
  batchSize: 2048
  shards: 12
  learningRate: 0.003
