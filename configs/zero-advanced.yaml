# The `zero:N` of the advanced rules. It starts from that of the standard ones, whose weights serve any set of lines.
extends: zero-strong
rules: advanced
from: ../checkpoints/shipped/zero
iterations: 12
selfPlay:
  maxOpening: 16
training:
  learningRate: 0.0015
