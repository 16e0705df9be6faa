extends: textbook.yaml
# This network reads neither the textbook's `depth` nor its `actionValueWeight`, so they go back to their defaults.
network:
  type: ../counting-network.js
  params: { actions: false }
  depth: 1
training: { actionValueWeight: 0.3 }
