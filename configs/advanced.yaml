# The recipe of `strong` under the advanced rules, where the 2x2 squares win too. It makes the shipped model for them.
extends: strong
rules: advanced
iterations: 200
selfPlay:
  maxOpening: 14
training:
  scheduleIterations: 150
