# What `npm start` trains: the `gnn` network learns by self-play alone. Its keys are in methods/gnn.yaml.
backend: wasm
