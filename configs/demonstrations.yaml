# The default recipe after a warm start from generated games of `champion` against itself; no person played them.
# Its models are not self-play-only. scripts/make-demonstrations.ts made the games.
backend: wasm
demonstrations:
  file: ../data/champion-games.txt
