# A deeper `gnn` with earlier starts and gentler steps, sized for under 2 hours on 2 cores. It made the shipped `zero:N`.
extends: zero
iterations: 160
network:
  depth: 4
search:
  simulations: 24
  evaluations: 16
selfPlay:
  games: 1600
  minOpening: 7
replay:
  capacity: 2000000
training:
  reuse: 5
  batchSize: 288
  shards: 6
  learningRate: 0.002
  finalLearningRate: 0.00005
  weightDecay: 0.1
  valueWeight: 1
  actionValueWeight: 5
  averagingSteps: 50
