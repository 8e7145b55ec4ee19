# yaml-language-server: $schema=../docs/study.schema.json
# After Maas and Hox (2005), "Sufficient sample sizes for multilevel modeling": 27 conditions of groups, group size and
# ICC. All data are simulated. Their intervals for variances were Wald's; those here are profiles.
version: 2
title: How many groups does a multilevel model need?
replicates: 1000

design:
  units:
    group: 30
    person: { in: group, count: 5 }
  covariates:
    x: { distribution: normal }
    z: { distribution: normal, per: group }

truth:
  formula: y ~ x * z + (x | group)
  fixed: { (Intercept): 1, x: 0.3, z: 0.3, "x:z": 0.3 }
  random: [{ variance: [0.0556, 0.0556] }]
  residualVariance: 0.5

models:
  - y ~ x * z + (x | group)
reml: true
intervals: profile

vary:
  design.units.group: [30, 50, 100]
  design.units.person.count: [5, 30, 50]
  # At x = 0 these give an ICC of .1, .2 and .3.
  variance:
    truth.random.0.variance.0: [0.0556, 0.125, 0.2143]
    truth.random.0.variance.1: [0.0556, 0.125, 0.2143]
