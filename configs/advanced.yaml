# The default recipe under the advanced rules, where the 2x2 squares win too. About 10 minutes on 2 cores.
rules: advanced
backend: wasm
