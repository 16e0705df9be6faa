# Stands in for `curriculum` where the network searches with PUCT.
backend: wasm
curriculum:
  stageIterations: 4
