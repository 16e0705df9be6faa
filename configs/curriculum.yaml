# The default recipe, but only 1, then 2, then 3 attributes can win, for 2 iterations each, before all 4 do.
backend: wasm
curriculum:
  stageIterations: 2
