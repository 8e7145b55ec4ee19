# yaml-language-server: $schema=../docs/study.schema.json
# Outliers, and a test of the clusters' medians beside the mixed model. Run it with --module examples/own-test.mjs.
# All data are simulated.
version: 2
title: A mixed model against a test of cluster medians, under outliers
replicates: 1000

design:
  units: { school: 12 }
  factors: { arm: { levels: [0, 1], between: school } }
  repeats: 10

truth:
  formula: y ~ arm + (1 | school)
  fixed: { (Intercept): 0, arm: 0.7 }
  random: [{ sd: 0.3 }]
  sigma: 1

models:
  - y ~ arm + (1 | school)
effect: arm

vary:
  parameters.outliers: [0, 0.05]
