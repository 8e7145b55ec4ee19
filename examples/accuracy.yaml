# yaml-language-server: $schema=../docs/study.schema.json
# The power to find an effect on accuracy, with and without its random slope. All data are simulated.
version: 2
title: Power for an effect on accuracy
seed: 1
replicates: 1000

design:
  units: { subject: 24 }
  factors: { cue: [-0.5, 0.5] }
  repeats: 10

family: binomial
truth:
  formula: correct ~ cue + (cue | subject)
  fixed: { (Intercept): 1, cue: 0 }
  random: [{ sd: [0.8, 0.5] }]

models:
  - correct ~ cue + (1 | subject)
  - correct ~ cue + (cue | subject)
effect: cue

vary:
  truth.fixed.cue: [0, 0.3, 0.6, 0.9]
