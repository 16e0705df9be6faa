# 1 to 3 minutes on 2 cores. Every key has its default, as listed in docs/configuration.md.
backend: wasm
