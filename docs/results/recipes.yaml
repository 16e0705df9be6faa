# `full` has every setting that might help. The other variants change one of them, and `turns` drops three at once.
#   quarto-zero sweep docs/results/recipes.yaml
base: turns
seeds: 3
set:
  search.transpositions: true
  training.averagingSteps: 100
  training.weightDecay: 0.05
  arena.games: 2
  arena.simulations: 0
  arena.searchPositions: 0
variants:
  full:
  curriculum: { set: { curriculum.stageIterations: 2 } }
  demonstrations: { base: demonstrations, set: { network.type: turns } }
  no-transpositions: { set: { search.transpositions: false } }
  no-averaging: { set: { training.averagingSteps: 1 } }
  no-weight-decay: { set: { training.weightDecay: 0 } }
  constant-rate: { set: { training.finalLearningRate: 0.01 } }
  # These games cost more, so fewer take the same time.
  empty-board: { set: { selfPlay.emptyBoardShare: 1, selfPlay.games: 150 } }
  turns: { set: { search.transpositions: false, training.averagingSteps: 1, training.weightDecay: 0 } }
