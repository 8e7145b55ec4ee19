# yaml-language-server: $schema=../docs/study.schema.json
# The study of Matuschek, Kliegl, Vasishth, Baayen and Bates (2017), "Balancing Type I error and power in linear mixed
# models". All data are simulated: 280,000 replicates of ten fits each.
version: 2
title: Type I error and power with crossed random slopes
seed: 1
replicates: 10000

design:
  units: { subject: 30, item: 10 }
  factors: { x: [-0.5, 0.5] }

truth:
  formula: y ~ x + (x | subject) + (x | item)
  fixed: { (Intercept): 2000, x: 0 }
  random:
    - { sd: [100, 0], correlation: 0.6 }
    - { sd: [100, 0], correlation: 0.6 }
  sigma: 300

models:
  - y ~ x + (1 | subject) + (1 | item)
  - y ~ x + (1 | subject) + (x || item)
  - y ~ x + (x || subject) + (1 | item)
  - y ~ x + (x || subject) + (x || item)
  - y ~ x + (x | subject) + (x | item)
effect: x
# As in the paper, the effect has its likelihood-ratio test alone, and no model is fitted by REML.
tests: []
intervals: wald
selection: { alpha: 0.2, test: chisq }

vary:
  subjects, items:
    design.units.subject: [30, 50]
    design.units.item: [10, 20]
  truth.fixed.x: [0, 25]
  slope SD:
    truth.random.0.sd.1: [0, 20, 40, 60, 80, 100, 120]
    truth.random.1.sd.1: [0, 20, 40, 60, 80, 100, 120]
