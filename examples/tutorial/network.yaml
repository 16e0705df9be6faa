extends: textbook.yaml
network:
  type: ../counting-network.js
  params: { actions: false }
