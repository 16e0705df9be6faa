# Two learning rates times two search sizes, with two seeds each: eight short runs.
#   quarto-zero sweep examples/sweep.yaml
base: smoke
seeds: 2
iterations: 6
grid:
  training.learningRate: [0.001, 0.005]
  search.evaluations: [4, 16]
