# Stands in for `smoke` where the network gives each action's chances.
backend: wasm
iterations: 3
selfPlay:
  games: 128
  gamesPerJob: 64
training:
  reuse: 2
  scheduleIterations: 3
