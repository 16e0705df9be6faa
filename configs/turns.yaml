# The quickest way to a strong player, from hand-made features. Its other keys are in methods/turns.yaml.
backend: wasm
network:
  type: turns
