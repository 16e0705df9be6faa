# The network also gives each action's chances, so its search, targets and other defaults are those of configs/methods/questions.yaml.
iterations: 8
network:
  type: ../counting-network.js
selfPlay:
  games: 512
training:
  batchSize: 128
  learningRate: 0.01
arena:
  games: 2
  simulations: 10
