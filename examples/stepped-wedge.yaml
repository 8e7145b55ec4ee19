# yaml-language-server: $schema=../docs/study.schema.json
# A stepped wedge: 12 clinics start the treatment in four waves over five periods, with new patients in each period. A
# clinic's level drifts from period to period, which the usual model leaves out.
# All data are simulated.
version: 2
title: A stepped wedge with drifting clinics
replicates: 1000

design:
  units: { clinic: 12 }
  factors:
    start: { levels: [2, 3, 4, 5], between: clinic }
    period: [1, 2, 3, 4, 5]
  repeats: 20
  compute: ["treated = ifelse(period >= start, 1, 0)"]

truth:
  formula: y ~ treated + period + (1 | clinic) + (1 | clinic:period)
  fixed: { (Intercept): 0, treated: 0, period: 0.1 }
  random: [{ sd: 0.25 }, { sd: 0.15 }]
  sigma: 1

models:
  - y ~ treated + factor(period) + (1 | clinic)
  - y ~ treated + factor(period) + (1 | clinic) + (1 | clinic:period)
effect: treated

vary:
  truth.fixed.treated: [0, 0.2, 0.4]
