# Self-attention over cells and pieces. It has no fused kernel, so it plays far fewer games. About 10 minutes on 2 cores.
backend: wasm
iterations: 12
network:
  type: attention
  depth: 2
selfPlay:
  games: 200
  gamesPerJob: 100
  emptyBoardShare: 0
replay:
  capacity: 40000
training:
  batchSize: 256
  scheduleIterations: 12
  averagingSteps: 20
# TF.js is slow on single positions, so a full arena would take most of the run.
arena:
  games: 8
  simulations: 0
  searchPositions: 0
