# Writes ../formula/fixtures/coding.json: R's model matrices under sum and polynomial contrasts, and for natural splines.
# The data is synthetic. Run from this folder: Rscript coding.R
library(splines)
set.seed(21)
d <- data.frame(y = round(rnorm(24), 2), x = round(rexp(24), 2), a = rep(c("p", "q", "r"), 8), dose = rep(c("none", "low", "mid", "high"), each = 6))
new <- data.frame(x = c(-1, 0.5, 9), a = "r", dose = "low")
coded <- transform(d, a = factor(a), dose = factor(dose, c("none", "low", "mid", "high")))
options(contrasts = c("contr.sum", "contr.poly"))
coded$dose <- as.ordered(coded$dose)
formulas <- c("y ~ a * dose", "y ~ x + a:x", "y ~ 0 + a + dose", "y ~ ns(x, 1)", "y ~ ns(x, 2)", "y ~ a * ns(x, df = 4)", "y ~ pmin(x, 1) + pmax(x, 0.5, 2 - x) + sin(2 * pi * x)")
cases <- lapply(formulas, function(formula) {
  frame <- model.frame(as.formula(formula), coded)
  terms <- delete.response(terms(frame))
  rows <- model.frame(terms, transform(new, dose = ordered(dose, levels(coded$dose))), xlev = .getXlevels(terms, frame))
  list(formula = formula, columns = unname(t(model.matrix(terms(frame), frame))), new = unname(t(model.matrix(terms, rows))))
})
jsonlite::write_json(list(data = as.list(d), new = as.list(new), cases = cases), "../formula/fixtures/coding.json", digits = 12, auto_unbox = TRUE)
