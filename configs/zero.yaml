# The same as `default`, with its network named.
backend: wasm
network:
  type: gnn
