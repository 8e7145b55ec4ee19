# Makes ../fit/fixtures/families.{csv,json}: synthetic data, and what glmmTMB, ordinal and MuMIn give for it.
# Run from this folder.
library(glmmTMB)
set.seed(15)
n <- 301
d <- data.frame(g = sample(30, n, TRUE), h = sample(9, n, TRUE), x = round(rnorm(n), 3), arm = sample(c("a", "b", "c"), n, TRUE))
d$trials <- sample(c(2:12, 60), n, TRUE)
d$w <- sample(3, n, TRUE)
eta <- 0.5 * d$x + 0.4 * (d$arm == "b") + 0.7 * rnorm(30)[d$g] + 0.4 * rnorm(30)[d$g] * d$x + 0.4 * rnorm(9)[d$h]
kept <- rbinom(n, 1, plogis(1 - 0.8 * d$x))
d$rating <- findInterval(eta + rlogis(n), c(-1.5, 0, 0.8, 2.2)) + 1
d$hits <- rbinom(n, d$trials, rbeta(n, 6 * plogis(eta), 6 * plogis(-eta)))
d$share <- signif(rbeta(n, 12 * plogis(eta), 12 * plogis(-eta)), 5)
d$time <- signif(rgamma(n, 4, 4 / exp(1 + eta)), 5)
d$spent <- d$time * kept
d$count <- rnbinom(n, size = 3, mu = exp(1.3 + eta))
d$visits <- d$count * kept
write.csv(d, "../fit/fixtures/families.csv", row.names = FALSE)

families <- list(
  gamma = Gamma("log"), beta = beta_family(), "beta-binomial" = betabinomial(), "negative-binomial-1" = nbinom1(),
  "negative-binomial" = nbinom2(), poisson = poisson(), "binomial:probit" = binomial("probit"), "binomial:cloglog" = binomial("cloglog")
)
truncated <- list(gamma = ziGamma("log"), poisson = truncated_poisson(), "negative-binomial" = truncated_nbinom2(), "negative-binomial-1" = truncated_nbinom1())
pairs <- function(table) list(estimate = I(unname(table[, 1])), se = I(unname(table[, 2])))

tmb <- function(formula, family, weighted = FALSE, shares = FALSE) {
  parts <- strsplit(formula, "; ")[[1]]
  zero <- if (length(parts) > 1) as.formula(sub("^\\w+ ", "", parts[2])) else ~0
  chosen <- if (grepl("hurdle", formula)) truncated[[family]] else families[[family]]
  d$used <- if (weighted) d$w else rep(1, n)
  m <- glmmTMB(as.formula(parts[1]), d, chosen, ziformula = zero, weights = used)
  tables <- summary(m)$coefficients
  result <- list(
    formula = formula, family = family, weights = if (weighted) "w", deviance = -2 * c(logLik(m)), parameters = attr(logLik(m), "df"),
    coefficients = pairs(tables$cond), zero = if (length(parts) > 1) pairs(tables$zi),
    dispersion = if (family == "gamma") 1 / sigma(m)^2 else if (!grepl("poisson|:", family)) sigma(m)
  )
  if (shares) result$r2 <- unname(suppressWarnings(MuMIn::r.squaredGLMM(m))[if (family == "gamma") "lognormal" else "theoretical", ])
  result
}

# clmm's deviance is not Laplace's under the other links, so there that is written out and minimised.
laplace <- function(start, link) {
  cdf <- if (link == "probit") pnorm else function(t) -expm1(-exp(t))
  cluster <- function(rows, p) {
    t <- c(-Inf, p[1:4], Inf)
    loss <- function(u) u^2 / 2 - sum(log(cdf(t[rows$rating + 1] - p[5] * rows$x - p[6] * u) - cdf(t[rows$rating] - p[5] * rows$x - p[6] * u)))
    u <- optimize(loss, c(-3, 3), tol = 1e-5)$minimum
    for (step in 1:2) {
      near <- sapply(u + c(-2, -1, 0, 1, 2) / 50, loss)
      curvature <- sum(near * c(-1, 16, -30, 16, -1)) * 2500 / 12
      u <- u - sum(near * c(1, -8, 0, 8, -1)) * 50 / 12 / curvature
    }
    2 * loss(u) + log(curvature)
  }
  clusters <- lapply(split(d[c("rating", "x")], d$g), as.list)
  optim(start, function(p) sum(sapply(clusters, cluster, p)), method = "BFGS", hessian = TRUE, control = list(reltol = 1e-13, parscale = rep(0.05, 6)))
}

# The latent scale's shares of variance are Nakagawa and Schielzeth's, with the link's own variance for a row.
cumulative <- function(formula, link, weighted = FALSE, nodes = 1) {
  d$rating <- ordered(d$rating)
  d$used <- if (weighted) d$w else rep(1, n)
  mixed <- grepl("|", formula, fixed = TRUE)
  arguments <- list(as.formula(formula), data = d, link = if (mixed && link != "logit") "probit" else link, weights = quote(used))
  m <- if (mixed) do.call(ordinal::clmm, c(arguments, nAGQ = nodes)) else do.call(ordinal::clm, arguments)
  table <- summary(m)$coefficients
  deviance <- -2 * c(logLik(m))
  variance <- if (mixed) ordinal::VarCorr(m)$g
  if (mixed && link != "logit") {
    best <- laplace(c(coef(m), sqrt(variance)), link)
    table <- cbind(best$par, sqrt(2 * diag(solve(best$hessian))))[1:5, ]
    deviance <- best$value
    variance <- best$par[6]^2
  }
  result <- list(
    formula = formula, family = paste0("ordinal:", link), weights = if (weighted) "w", quadrature = nodes, deviance = deviance,
    parameters = attr(logLik(m), "df"), coefficients = pairs(table[-(1:4), , drop = FALSE]), thresholds = pairs(table[1:4, ])
  )
  if (formula == "rating ~ x + (1 | g)") {
    parts <- unname(c(var(d$x * table[5, 1]), variance, c(logit = pi^2 / 3, probit = 1, cloglog = pi^2 / 6)[[link]]))
    result$r2 <- cumsum(parts)[1:2] / sum(parts)
  }
  result
}

fits <- list(
  cumulative("rating ~ x * arm", "logit", weighted = TRUE),
  cumulative("rating ~ x + arm + offset(w / 4)", "cloglog"),
  cumulative("rating ~ x + (1 | g)", "probit"),
  cumulative("rating ~ x + (1 | g)", "logit", nodes = 9),
  cumulative("rating ~ x + (1 | g)", "cloglog"),
  cumulative("rating ~ x + arm + (1 + x | g) + (1 | h)", "logit"),
  tmb("time ~ x + arm", "gamma", weighted = TRUE),
  tmb("time ~ x + (1 | g)", "gamma", shares = TRUE),
  tmb("time ~ x + arm + (1 + x | g) + (1 | h)", "gamma"),
  tmb("share ~ x + arm + (1 + x | g) + (1 | h)", "beta"),
  tmb("cbind(hits, trials - hits) ~ x + (1 | g) + (1 | h)", "beta-binomial"),
  tmb("cbind(hits, trials - hits) ~ x + (1 + x | g)", "binomial:cloglog"),
  tmb("I(rating > 2) ~ x + (1 | g)", "binomial:probit", shares = TRUE),
  tmb("count ~ x + offset(log(w)) + (1 | g/arm)", "negative-binomial-1"),
  tmb("visits ~ x + (1 | g); zero ~ x + arm", "poisson", weighted = TRUE),
  tmb("visits ~ x + (1 + x | g) + (1 | h); zero ~ x", "negative-binomial"),
  tmb("visits ~ x + arm; zero ~ 0 + arm", "negative-binomial-1"),
  tmb("visits ~ x + (1 | g); hurdle ~ x", "poisson"),
  tmb("visits ~ x + (1 | g) + (1 | h); hurdle ~ x", "negative-binomial-1"),
  tmb("spent ~ x + (1 + x | g); hurdle ~ x + arm", "gamma")
)
jsonlite::write_json(lapply(fits, Filter, f = Negate(is.null)), "../fit/fixtures/families.json", auto_unbox = TRUE, digits = 9)
