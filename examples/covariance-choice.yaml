# yaml-language-server: $schema=../docs/study.schema.json
# Which criterion finds the covariance of repeated measures, and what does the choice do to the test of a treatment?
# People with high scores tend to drop out. All data are simulated.
version: 2
title: Choosing a covariance structure
replicates: 1000

design:
  units: { person: 30 }
  factors:
    arm: { levels: [-0.5, 0.5], between: person }
    visit: [0, 1, 2, 3, 4]
  dropout: { unit: person, time: visit, probability: 0.05, previous: 0.5 }

truth:
  formula: y ~ arm * visit; residual ~ ar1(visit | person)
  fixed: { (Intercept): 0, arm: 0, visit: 0, "arm:visit": 0 }
  sigma: 1
  residual: { rho: 0.6 }

models:
  - y ~ arm * visit; residual ~ cs(visit | person)
  - y ~ arm * visit; residual ~ ar1(visit | person)
  - y ~ arm * visit; residual ~ toep(visit | person)
  - y ~ arm * visit; residual ~ us(visit | person)
reml: true
criteria: [hqic, bic-clusters]
pairs: [[1, 3], [2, 3], [3, 4]]
effect: arm:visit

vary:
  design.units.person: [30, 60, 120]
