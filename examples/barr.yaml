# yaml-language-server: $schema=../docs/study.schema.json
# After Barr, Levy, Scheepers and Tily (2013), "Random effects structure for confirmatory hypothesis testing: Keep it
# maximal": their design with a treatment between 12 items. All data are simulated, and each data set draws its own true
# values. They lost between 0 and 5% of the rows; here each row is lost with the probability 2.5%.
version: 2
title: Keep it maximal, with a treatment between items
replicates: 10000

design:
  units: { subject: 24, item: 12 }
  factors: { x: { levels: [-0.5, 0.5], between: item } }
  missing: 0.025

truth:
  formula: y ~ x + (x | subject) + (1 | item)
  fixed: { (Intercept): { uniform: [-3, 3] }, x: 0 }
  random:
    - variance: [{ uniform: [0, 3] }, { uniform: [0, 3] }]
      correlation: { uniform: [-0.8, 0.8] }
    - variance: { uniform: [0, 3] }
  residualVariance: { uniform: [0, 3] }

models:
  - y ~ x + (1 | subject) + (1 | item)
  - y ~ x + (x || subject) + (1 | item)
  - y ~ x + (x | subject) + (1 | item)
effect: x
tests: [wald, satterthwaite]
alpha: [0.01, 0.05, 0.1]

vary:
  truth.fixed.x: [0, 0.8]
