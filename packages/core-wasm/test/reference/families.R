# Writes test/families/fixtures/rows.json: log densities and CDFs from R's own distributions. Run from the package's root.
eta <- c(-2.5, -0.7, 0.1, 0.6, 1.3, 0.9, -0.2, 1.5)
x <- c(-1, 0.5, 2, 0, 1, -0.3, 0.8, 3)
w <- c(1, 2, 1, 3, 1, 1, 2, 1)
trials <- c(1, 5, 12, 40, 300, 17, 2, 5000)
successes <- c(0, 1, 12, 19, 250, 17, 1, 4000)
counts <- c(0, 3, 1, 0, 17, 40, 2, 700)
amounts <- c(0.02, 1.5, 0.7, 3, 12, 0.4, 1, 5)
inverse <- list(logit = plogis, probit = pnorm, cloglog = function(t) -expm1(-exp(t)))
cases <- list()
add <- function(family, parameters, y, weights, density, cdf, link = NULL, zero = NULL, predictor = eta) {
  cases[[length(cases) + 1]] <<- Filter(Negate(is.null), list(family = family, link = link, zero = zero,
    parameters = I(parameters), outcome = y, predictor = predictor, weights = weights, density = density, cdf = cdf))
}
add("gaussian", 1.7, x, w, dnorm(x, eta, 1.7 / sqrt(w), TRUE), pnorm(x, eta, 1.7 / sqrt(w)))
add("lognormal", 0.6, amounts, w, dlnorm(amounts, eta, 0.6 / sqrt(w), TRUE), plnorm(amounts, eta, 0.6 / sqrt(w)))
for (k in c(0.4, 9, 2000)) add("gamma", k, amounts, w, w * dgamma(amounts, k, k / exp(eta), log = TRUE), pgamma(amounts, k, k / exp(eta)))
for (phi in c(0.8, 60)) {
  y <- amounts / 12.1
  a <- phi * plogis(eta)
  add("beta", phi, y, w, w * dbeta(y, a, phi - a, log = TRUE), pbeta(y, a, phi - a))
}
for (link in names(inverse)) {
  p <- inverse[[link]](eta)
  add("binomial", numeric(), successes / trials, trials, dbinom(successes, trials, p, TRUE), pbinom(successes, trials, p), link)
  y <- c(0, 1, 2, 3, 3, 0, 2, 1)
  t <- c(-Inf, -1, 0.2, 1.4, Inf)
  upper <- inverse[[link]](t[y + 2] - eta)
  add("ordinal", t[2:4], y, w, w * log(upper - inverse[[link]](t[y + 1] - eta)), upper, link)
}
for (h in c(1e-4, 0.02, 3)) {
  mass <- function(k, n, p) lchoose(n, k) + lbeta(k + p / h, n - k + (1 - p) / h) - lbeta(p / h, (1 - p) / h)
  cdf <- mapply(function(k, n, p) sum(exp(mass(0:k, n, p))), successes, trials, plogis(eta))
  add("beta-binomial", h, successes / trials, trials, mass(successes, trials, plogis(eta)), cdf)
}
sizes <- list(poisson = function(a, mu) Inf, "negative-binomial" = function(a, mu) 1 / a, "negative-binomial-1" = function(a, mu) mu / a)
chance <- plogis(-0.8 + 0.5 * x)
for (family in names(sizes)) for (a in if (family == "poisson") list(numeric()) else c(1e-3, 0.7)) {
  mass <- function(y, mu = exp(eta)) dnbinom(y, sizes[[family]](a, mu), mu = mu, log = TRUE)
  cdf <- function(y, mu = exp(eta)) pnbinom(y, sizes[[family]](a, mu), mu = mu)
  add(family, a, counts, w, w * mass(counts), cdf(counts))
  large <- round(exp(eta + 14) * (1 + x / 1000))
  add(family, a, large, w, w * mass(large, exp(eta + 14)), cdf(large, exp(eta + 14)), predictor = eta + 14)
  none <- exp(mass(0))
  extra <- ifelse(counts == 0, log(chance + (1 - chance) * none), log1p(-chance) + mass(counts))
  add(family, c(a, -0.8, 0.5), counts, w, w * extra, chance + (1 - chance) * cdf(counts), zero = "zero")
  cut <- ifelse(counts == 0, log(chance), log1p(-chance) + mass(counts) - log1p(-none))
  add(family, c(a, -0.8, 0.5), counts, w, w * cut, chance + (1 - chance) * (cdf(counts) - none) / (1 - none), zero = "hurdle")
}
y <- amounts * (counts > 0)
cut <- ifelse(y == 0, log(chance), log1p(-chance) + dgamma(y, 3, 3 / exp(eta), log = TRUE))
add("gamma", c(3, -0.8, 0.5), y, w, w * cut, chance + (1 - chance) * pgamma(y, 3, 3 / exp(eta)), zero = "hurdle")
cut <- ifelse(y == 0, log(chance), log1p(-chance) + dlnorm(y, eta, 0.6, TRUE))
add("lognormal", c(0.6, -0.8, 0.5), y, w^0, cut, chance + (1 - chance) * plnorm(y, eta, 0.6), zero = "hurdle")
jsonlite::write_json(list(x = x, cases = cases), "test/families/fixtures/rows.json", digits = I(17), auto_unbox = TRUE)
