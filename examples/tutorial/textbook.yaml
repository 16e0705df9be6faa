# AlphaZero as published, at the size of a laptop: a ResNet, plain PUCT, whole games, and outcomes as targets.
extends: classic
iterations: 8
search:
  simulations: 50
selfPlay:
  games: 64
  gamesPerJob: 32
training:
  learningRate: 0.005
arena:
  games: 2
  simulations: 10
  closingGames: 40
