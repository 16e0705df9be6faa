# The default recipe with two networks: one gives, and the other places.
backend: wasm
network:
  type: dual
