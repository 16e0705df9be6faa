# The networks that search with PUCT at equal wall time, with iterations and schedules sized to fit 2 minutes on one core.
#   quarto-zero sweep docs/results/networks.yaml --workers 1
minutes: 2
seeds: 3
set:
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
  pair: { set: { network.type: pair } }
  dual: { base: dual }
  attention:
    base: attention
    set: { selfPlay.games: 30, training.batchSize: 64, training.scheduleIterations: 8, training.averagingSteps: 10 }
