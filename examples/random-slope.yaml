# yaml-language-server: $schema=../docs/study.schema.json
# How often is a random slope found, and what does leaving it out do to the test of its fixed effect?
# All data are simulated.
version: 2
title: Finding a random slope
seed: 1
replicates: 1000

design:
  units:
    school: 30
    pupil: { in: school, count: { min: 5, max: 15 } }
  covariates:
    x: { distribution: normal }

truth:
  formula: y ~ x + (x | school)
  fixed: { (Intercept): 0, x: 0 }
  random: [{ sd: [0.5, 0], correlation: 0.3 }]
  sigma: 1

models:
  - y ~ x + (1 | school)
  - y ~ x + (x | school)
effect: x

vary:
  slope SD:
    truth.random.0.sd.1: [0, 0.1, 0.2, 0.3, 0.4]
