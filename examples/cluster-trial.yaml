# yaml-language-server: $schema=../docs/study.schema.json
# How many schools does a trial need for 80% power, with an ICC of .1, unequal schools and a pretest?
# All data are simulated.
version: 2
title: Schools for a cluster-randomised trial
replicates: 2000

design:
  units:
    school: 20 # the search starts here
    pupil: { in: school, count: { min: 10, max: 40 } }
  factors:
    arm: { levels: [control, treated], between: school }
  covariates:
    pretest: { distribution: normal, icc: { school: 0.1 } }

truth:
  formula: score ~ arm + pretest + (1 | school)
  fixed: { (Intercept): 0, "arm[treated]": 0.3, pretest: 0.5 }
  random: [{ variance: 0.075 }]
  residualVariance: 0.675

models:
  - score ~ arm + pretest + (1 | school)
effect: arm

solve: { field: design.units.school, power: 0.8 }
