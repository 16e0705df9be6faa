extends: network.yaml
search: { pruneUnsafe: true, proofs: true, backup: best }
selfPlay: { games: 320, emptyBoardShare: 0, minOpening: 12, maxOpening: 20, temperatureUntil: 16 }
