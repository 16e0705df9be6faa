# Two pair networks: one gives, and the other places. They are as slow as `attention`, and have its sizes.
extends: attention
network:
  type: dual
