# The main job: the `gnn` network learns from the raw planes, by self-play alone. Its keys are in methods/gnn.yaml.
backend: wasm
