# Learns from the raw planes, with a policy and value network. Its other keys are in methods/questions.yaml.
backend: wasm
network:
  type: relational
