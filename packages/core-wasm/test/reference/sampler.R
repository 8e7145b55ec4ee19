# Writes ../sampler/fixtures/reference.json: diagnostics from the posterior package.
# Run from this folder: Rscript sampler.R
set.seed(8)
chains <- function(n, m, phi) replicate(m, as.numeric(stats::filter(rnorm(n), phi, "recursive")))
draws <- list(
  correlated = chains(200, 4, 0.7),
  antithetic = chains(150, 2, -0.5),
  oddLength = chains(101, 3, 0.3),
  oneChain = chains(300, 1, 0.5),
  shifted = sweep(chains(100, 4, 0), 2, c(0, 0, 0, 1), "+"),
  unequalSpread = sweep(chains(100, 4, 0), 2, c(1, 1, 1, 3), "*"),
  heavyTails = matrix(rcauchy(400), 100),
  ties = round(2 * chains(100, 4, 0.4))
)
diagnostics <- lapply(draws, function(x) {
  x <- signif(x, 6)
  list(
    chains = ncol(x), values = c(x), rhat = posterior::rhat(x), essBulk = posterior::ess_bulk(x),
    essTail = posterior::ess_tail(x), mean = mean(x), sd = sd(x), quantiles = unname(quantile(x, c(0.05, 0.5, 0.95)))
  )
})

jsonlite::write_json(
  list(diagnostics = diagnostics),
  "../sampler/fixtures/reference.json", auto_unbox = TRUE, digits = NA
)
