# For 16 cores and a night. Its length is worked out from `strong`; it has not been run to its end.
backend: wasm
iterations: 400
network:
  type: turns
  width: 128
  depth: 2
search:
  simulations: 100
  transpositions: true
selfPlay:
  games: 16000
  minOpening: 4
  maxOpening: 18
replay:
  capacity: 12000000
training:
  batchSize: 16384
  learningRate: 0.004
  finalLearningRate: 0.00005
  weightDecay: 0.02
  averagingSteps: 500
arena:
  games: 400
  simulations: 200
  searchPositions: 1500
