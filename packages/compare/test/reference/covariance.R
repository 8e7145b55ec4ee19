# Writes a synthetic trial with missed visits and shuffled rows, and its fits by mmrm, nlme, lme4 and glmmTMB.
# From the repository's root: Rscript packages/compare/test/reference/covariance.R
suppressMessages({ library(mmrm); library(nlme); library(lme4); library(glmmTMB); library(emmeans) })
set.seed(16)
d <- expand.grid(week = 1:4, id = 1:48)
d$site <- (d$id - 1) %/% 6 + 1
d$arm <- c("control", "drug")[d$id %% 2 + 1]
d$visit <- paste0("V", d$week)
d$day <- round(7 * d$week + runif(nrow(d), -3, 3), 1)
d$x <- round(rnorm(nrow(d)), 2)
d$w <- sample(1:3, nrow(d), TRUE)
series <- c(replicate(48, arima.sim(list(ar = 0.5), 4)))
d$y <- round(0.4 * d$x + 0.3 * d$week * (d$arm == "drug") + rnorm(8)[d$site] + rnorm(48)[d$id] + series * (0.7 + 0.2 * d$week), 3)
d$count <- rpois(nrow(d), exp(1.5 + 0.2 * d$x + 0.5 * series))
d <- d[sample(which(runif(nrow(d)) > 0.05 * d$week)), ]
f <- transform(d, id = factor(id), site = factor(site), arm = factor(arm), visit = factor(visit))
deviance_of <- function(model) -2 * c(logLik(model))
tests <- function(table) data.frame(estimate = table[, 1], se = table[, 2], row.names = NULL)

by_mmrm <- function(structure, part) {
  plain <- mmrm(as.formula(sprintf("y ~ x + arm * visit + %s(visit | id)", structure)), f, optimizer = "BFGS", optimizer_control = list(reltol = 1e-15, maxit = 1000))
  table <- summary(plain)$coefficients
  list(formula = paste("y ~ x + arm * visit; residual ~", part), reml = TRUE, deviance = deviance_of(plain),
    coefficients = cbind(tests(table), df = unname(table[, "df"])), covariance = unname(VarCorr(plain)))
}
by_nlme <- function(formula, model, weights = NULL) list(formula = formula, reml = model$method == "REML", weights = weights,
  deviance = deviance_of(model), coefficients = tests(summary(model, adjustSigma = FALSE)$tTable))
close <- lmeControl(msTol = 1e-14, tolerance = 1e-10, msMaxIter = 500, niterEM = 100)
structured <- function(formula, model, family = "gaussian") list(formula = formula, family = family,
  deviance = if (inherits(model, "glmmTMB")) 2 * model$fit$objective else deviance_of(model),
  parameters = attr(logLik(model), "df"))

adjusted <- mmrm(y ~ x + arm * visit + us(visit | id), f, method = "Kenward-Roger", vcov = "Kenward-Roger-Linear",
  optimizer = "BFGS", optimizer_control = list(reltol = 1e-15, maxit = 1000))
last <- as.data.frame(pairs(emmeans(adjusted, ~ arm | visit)))[4, ]
interaction <- df_md(adjusted, diag(9)[7:9, ])
robust <- mmrm(y ~ x + arm * visit + ar1(visit | id), f, vcov = "Empirical-Bias-Reduced")
serial <- gls(y ~ x + arm, f, corAR1(form = ~ week | id), method = "ML")
profile_end <- function(range) uniroot(function(rho)
  deviance_of(gls(y ~ x + arm, f, corAR1(rho, ~ week | id, fixed = TRUE), method = "ML")) - deviance_of(serial) - qchisq(0.95, 1), range, tol = 1e-9)$root
rho <- coef(serial$modelStruct$corStruct, unconstrained = FALSE)[[1]]
sorted <- f[order(f$id, f$week), ]
whitened <- residuals(gls(y ~ x + arm, sorted, corAR1(form = ~ week | id), method = "ML"), type = "normalized")

values <- list(
  data = as.list(d),
  mmrm = list(
    by_mmrm("us", "us(visit | id)"), by_mmrm("cs", "cs(visit | id)"), by_mmrm("csh", "cs(visit | id); sigma ~ visit"),
    by_mmrm("ar1", "ar1(visit | id)"), by_mmrm("ar1h", "ar1(week | id); sigma ~ visit"),
    by_mmrm("toep", "toep(visit | id)"), by_mmrm("toeph", "toep(visit | id); sigma ~ visit")
  ),
  nlme = list(
    by_nlme("y ~ x + arm; residual ~ car1(day | id)", gls(y ~ x + arm, f, corCAR1(0.9, form = ~ day | id))),
    by_nlme("y ~ x + arm; sigma ~ arm + day", gls(y ~ x + arm, f, weights = varComb(varIdent(form = ~ 1 | arm), varExp(form = ~day)))),
    by_nlme("y ~ x + arm + (1 | site/id); residual ~ ar1(week | id)", lme(y ~ x + arm, f, ~ 1 | site / id, corAR1(form = ~week), control = close)),
    by_nlme("y ~ x + arm + (1 | site); residual ~ us(visit | id)",
      lme(y ~ x + arm, f, ~ 1 | site, corSymm(form = ~ week | site / id), varIdent(form = ~ 1 | visit), method = "ML", control = close)),
    by_nlme("y ~ x + arm + (week | id); sigma ~ arm", lme(y ~ x + arm, f, ~ week | id, weights = varIdent(form = ~ 1 | arm), control = close)),
    by_nlme("y ~ x + arm + (1 | id); residual ~ ar1(week | id)", lme(y ~ x + arm, f, ~ 1 | id, corAR1(form = ~week), varFixed(~ 1 / w), control = close), "w")
  ),
  structured = list(
    structured("y ~ x + cs(0 + visit | site)", glmmTMB(y ~ x + cs(0 + visit | site), f)),
    structured("y ~ x + diag(0 + visit | site, hom = TRUE)", lmer(y ~ x + diag(0 + visit | site, hom = TRUE), f, REML = FALSE)),
    structured("count ~ x + ar1(0 + visit | id)", glmmTMB(count ~ x + ar1(0 + visit | id), f, poisson), "poisson"),
    structured("count ~ x + cs(0 + visit | id)", glmmTMB(count ~ x + cs(0 + visit | id), f, poisson), "poisson")
  ),
  kenwardRoger = list(
    se = unname(sqrt(diag(vcov(adjusted)))), last = list(estimate = last$estimate, se = last$SE, df = last$df),
    interaction = list(statistic = interaction$f_stat, df2 = interaction$denom_df)
  ),
  robust = list(se = unname(sqrt(diag(vcov(robust))))),
  serial = list(rho = rho, lower = profile_end(c(0, rho)), upper = profile_end(c(rho, 0.95)),
    whitened = unname(c(whitened))[order(order(f$id, f$week))])
)
jsonlite::write_json(values, "packages/compare/test/covariance/fixtures/r.json", digits = I(10), auto_unbox = TRUE, null = "null")
