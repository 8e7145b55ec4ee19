# Writes ../bayes/fixtures/stan.json: a synthetic data set, CmdStan's posteriors for bayes.stan under the default priors
# of docs/bayes.md, loo's elpd, and the elpd of clusters by refitting without them.
# Run from this folder, with CMDSTAN (and CXX, if need be) set: Rscript bayes.R
set.seed(5)
J <- 10
g <- rep(1:J, sample(9:15, J, replace = TRUE))
N <- length(g)
h <- sample(6, N, replace = TRUE)
x <- round(rnorm(N, 3), 2)
w <- round(rnorm(N, 1, 2), 2)
exposure <- sample(1:3, N, replace = TRUE)
eta <- 0.6 * (x - 3) + rnorm(J, sd = 0.7)[g]
d <- data.frame(g, h, x, w, exposure, trials = 4,
  hits = rbinom(N, 4, plogis(eta + rnorm(J, sd = 0.5)[g] * (x - 3) + rnorm(6, sd = 0.5)[h])),
  passed = rbinom(N, 1, plogis(eta)),
  visits = rnbinom(N, size = 3, mu = exposure * exp(1 + eta)) * rbinom(N, 1, plogis(1 + 0.4 * w)),
  rating = 1 + findInterval(eta + rnorm(N), c(-1, 0, 1.2)),
  cost = signif(rgamma(N, 4, 4 / exp(5 + eta)), 4) * rbinom(N, 1, plogis(1 + 0.4 * w)),
  share = round(rbeta(N, 12 * plogis(eta), 12 * plogis(-eta)), 5)
)

folder <- tempdir()
program <- Sys.getenv("BAYES_STAN", file.path(folder, "bayes"))
if (!file.exists(program)) {
  file.copy("bayes.stan", paste0(program, ".stan"))
  system2("make", c("-C", Sys.getenv("CMDSTAN"), program), stdout = FALSE)
}
sample_stan <- function(family, y, centre, width, ..., draws = 6000) {
  input <- modifyList(list(
    family = family, N = N, K = 1, Q = 1, J = J, H = 0, T = 0, y = y, shift = numeric(N), kept = rep(1, N), z = w - mean(w),
    count = round(y), trials = rep(1, N), g = g, h = h, X = cbind(x - mean(x)), Z = matrix(1, N), centre = centre, width = width,
    zero_centre = 0, scale = I(width / sd(x)), sd_scale = I(width / 2), places = numeric(), df = 0
  ), list(...))
  files <- file.path(folder, c("data.json", "draws.csv"))
  jsonlite::write_json(input, files[1], auto_unbox = TRUE, digits = NA)
  system2(program, c(paste0("sample num_warmup=500 num_samples=", draws), "adapt delta=0.9 random seed=1 init=0.5",
    paste0("data file=", files[1]), paste0("output file=", files[2])), stdout = FALSE, stderr = FALSE)
  read.csv(files[2], comment.char = "#")
}
described <- function(s, ...) {
  quantities <- c(list(x = s$b.1), list(...))
  if (is.null(quantities[["sd(1|g)"]])) quantities[["sd(1|g)"]] <- s$sd_g.1
  if (is.null(s$cuts.1)) quantities[["(Intercept)"]] <- s$intercept - mean(x) * s$b.1
  estimate <- suppressWarnings(loo::loo(as.matrix(s[startsWith(names(s), "log_lik")])))
  # A median and quartiles, since a shape has a long tail.
  list(parameters = lapply(quantities, function(q) unname(quantile(q, 1:3 / 4))), elpd = estimate$estimates["elpd_loo", 1])
}
zero_part <- function(s, kind) setNames(list(s$zero.1 - mean(w) * s$zero.2, s$zero.2), paste0(kind, c("(1)", "(w)")))

s <- sample_stan(1, d$hits, qlogis(mean(d$hits) / 4), 2.5, trials = d$trials, Q = 2, H = 6, Z = cbind(1, x - mean(x)), sd_scale = 1.25 / c(1, sd(x)))
covariance <- s$sd_g.1 * s$sd_g.2 * s$L.2.1
at_zero <- sqrt(s$sd_g.1^2 - 2 * mean(x) * covariance + mean(x)^2 * s$sd_g.2^2)
binomial <- described(s, "sd(1|g)" = at_zero, "sd(x|g)" = s$sd_g.2, "sd(1|h)" = s$sd_h, "cor(1,x|g)" = (covariance - mean(x) * s$sd_g.2^2) / (at_zero * s$sd_g.2))

s <- sample_stan(2, d$visits, log(sum(d$visits) / sum(exposure)), 1.5, shift = log(exposure), zero_centre = qlogis(mean(d$visits == 0) / 2))
counts <- do.call(described, c(list(s, theta = s$v^-2), zero_part(s, "zero")))

observed <- qnorm(cumsum(table(d$rating))[1:3] / N)
s <- sample_stan(3, d$rating, -mean(observed), 2.5 * sqrt(3) / pi, T = 3, places = unname(observed - mean(observed)))
thresholds <- lapply(1:3, function(k) s[[paste0("cuts.", k)]] - s$intercept + mean(x) * s$b.1)
ordinal <- do.call(described, c(list(s), setNames(thresholds, sprintf("threshold(%d|%d)", 1:3, 2:4))))

s <- sample_stan(4, d$cost, log(mean(d$cost[d$cost > 0])), 1.5, zero_centre = qlogis(mean(d$cost == 0)))
hurdle <- do.call(described, c(list(s, shape = s$v^-2), zero_part(s, "hurdle")))

s <- sample_stan(5, d$share, qlogis(mean(d$share)), 2.5, df = 2, scale = I(0.05))
beta <- described(s, precision = s$v^-2)

# Each cluster's likelihood under the posterior of the others, with its intercept integrated over a fine grid.
grid <- qnorm(ppoints(200))
clusters <- sapply(1:J, function(j) {
  s <- sample_stan(1, d$passed, qlogis(mean(d$passed)), 2.5, kept = as.numeric(g != j), draws = 2000)
  log(mean(sapply(grid, function(u) {
    p <- plogis(outer(s$b.1, x[g == j] - mean(x)) + s$intercept + s$sd_g.1 * u)
    exp(colSums(dbinom(d$passed[g == j], 1, t(p), log = TRUE)))
  })))
})
jsonlite::write_json(
  list(data = as.list(d), binomial = binomial, counts = counts, ordinal = ordinal, hurdle = hurdle, beta = beta, clusters = clusters),
  "../bayes/fixtures/stan.json", auto_unbox = TRUE, digits = 6
)
