# `pair` less one technique at a time, under the conditions of networks.yaml, whose `pair` is the baseline.
#   quarto-zero sweep docs/results/techniques.yaml --workers 1
minutes: 2
seeds: 1
set:
  network.type: pair
  selfPlay.games: 300
  replay.capacity: 100000
  training.batchSize: 256
  training.shards: 1
  training.scheduleIterations: 36
  training.averagingSteps: 50
  arena.games: 2
  arena.simulations: 0
  arena.searchPositions: 0
variants:
  no-pruning-or-proofs: { set: { search.pruneUnsafe: false, search.proofs: false, training.scheduleIterations: 24 } }
  empty-board: { set: { selfPlay.emptyBoardShare: 1, selfPlay.games: 100, training.scheduleIterations: 30 } }
  no-inner-nodes: { set: { targets.innerVisits: 0, training.scheduleIterations: 48 } }
  mean-backup: { set: { search.backup: mean } }
  no-transpositions: { set: { search.transpositions: false } }
  visit-targets: { set: { targets.policy: visits, targets.outcomeShare: 1 } }
  no-action-values: { set: { training.actionValueWeight: 0 } }
  no-averaging: { set: { training.averagingSteps: 1 } }
  classic:
    base: classic
    set:
      network.type: resnet
      selfPlay.games: 32
      training.batchSize: 128
      training.scheduleIterations: 13
      training.averagingSteps: 1
