# What the architecture and the optimizer add to `relational`, at a fifth of its length. A ResNet gets fewer iterations, for equal time.
#   quarto-zero sweep docs/results/relational.yaml
seeds: 1
iterations: 18
set:
  network.type: relational
  selfPlay.games: 512
  replay.capacity: 30000
  training.shards: 1
  training.batchSize: 128
  training.scheduleIterations: 18
  arena.games: 2
  arena.simulations: 0
  arena.searchPositions: 0
variants:
  relational: {}
  adamw: { set: { training.optimizer: adamw, training.learningRate: 0.002 } }
  resnet: { set: { network.type: resnet-chances, network.depth: 3, iterations: 14, training.scheduleIterations: 14 } }
