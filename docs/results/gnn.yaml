# What each part of the default recipe adds. Every trial has the same time, and changes one thing.
#   quarto-zero sweep docs/results/gnn.yaml
seeds: 2
minutes: 1
set:
  iterations: 1000
  arena.games: 2
  arena.simulations: 0
  arena.searchPositions: 0
  arena.policyPositions: 300
  arena.closingGames: 0
variants:
  gnn:
  muon: { set: { training.optimizer: muon, training.learningRate: 0.004 } }
  adamw: { set: { training.optimizer: adamw, training.learningRate: 0.004 } }
  # These iterations cost more, so they get fewer games, and the schedule still has many steps.
  empty-board: { set: { selfPlay.emptyBoardShare: 1, selfPlay.games: 80 } }
  relational: { set: { network.type: relational, selfPlay.games: 256, training.batchSize: 128 } }
  resnet: { set: { network.type: resnet-chances, network.depth: 3, selfPlay.games: 128, training.batchSize: 128 } }
