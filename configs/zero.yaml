# Learns from the raw planes, with a policy and value network that TF.js runs. Its other keys are its method's defaults.
backend: wasm
network:
  type: relational
