# Writes predictions, means on the outcome's scale and Johnson-Neyman limits for the synthetic data of inference.R.
# From the repository's root: Rscript packages/compare/test/reference/predictions.R
suppressMessages({ library(lme4); library(emmeans); library(glmmTMB) })
d <- as.data.frame(jsonlite::read_json("packages/compare/test/inference/fixtures/r.json", simplifyVector = TRUE)$data)
set.seed(21)
d$rating <- findInterval(d$y + rlogis(nrow(d), 0, 1.5), c(2, 4, 6)) + 1
d$visits <- d$count * rbinom(nrow(d), 1, plogis(1.5 - (d$b == "b2")))
new <- data.frame(a = c("a1", "a2", "a3"), b = c("b1", "b2", "b2"), x = c(2, 5.5, 11), w = c(1, 4, 2), g = c(3, 14, 99), item = c(2, 7, 1))
limits <- function(estimate, se, back = identity, multiple = qnorm(0.975))
  data.frame(predicted = back(unname(estimate)), lower = back(unname(estimate - multiple * se)), upper = back(unname(estimate + multiple * se)))
of_lm <- function(interval) setNames(as.data.frame(predict(lm(y ~ a + x, d, weights = w), new, interval = interval, weights = new$w, level = 0.9)), c("predicted", "lower", "upper")) |> `rownames<-`(NULL)

# Henderson's equations in full, for the error of x'b + z'u. The last new row's cluster of g is unseen.
error_variances <- function(model, weights) {
  L <- as.matrix(getME(model, "Lambda")) * sigma(model)
  A <- cbind(getME(model, "X"), as.matrix(getME(model, "Z")) %*% L)
  p <- ncol(getME(model, "X"))
  inverse <- solve(crossprod(A, weights * A) + diag(rep(0:1, c(p, ncol(L)))))
  seen <- transform(new, g = factor(ifelse(g == 99, 1, g), levels(model@flist$g)), item = factor(item, levels(model@flist$item)))
  terms <- mkReTrms(findbars(formula(model)), seen, drop.unused.levels = FALSE)
  Z <- t(as.matrix(terms$Zt))
  of_g <- seq_len(terms$Gp[2])
  unseen <- c(0, 0, sum((Z[3, of_g] %*% L[of_g, of_g])^2))
  Z[3, of_g] <- 0
  rows <- cbind(model.matrix(~ a + x, new), Z %*% L)
  list(variance = unname(rowSums((rows %*% inverse) * rows)) + unseen, residual = sigma(model)^2)
}
tight <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-12))
crossed <- suppressWarnings(lmer(y ~ a + x + (1 + x | g) + (1 | item), d, control = tight))
satterthwaite <- summary(emmeans(lmerTest::lmer(y ~ a + x + (1 | g), d, control = tight), c("a", "x"), at = list(x = new$x), lmer.df = "satterthwaite"))[c(1, 5, 9), ]

counts <- glmmTMB(count ~ a + x + (1 | g), d, family = poisson)
counted <- predict(counts, new, se.fit = TRUE, allow.new.levels = TRUE)
plain <- glmmTMB(count ~ a + x, d, family = nbinom2)
at <- predict(plain, new, se.fit = TRUE)
quantile_of <- function(eta, se, share) {
  chance <- function(y) integrate(function(u) pnbinom(y, mu = exp(eta + se * u), size = sigma(plain)) * dnorm(u), -8, 8)$value
  which(sapply(0:200, chance) >= share)[1] - 1
}

with_zeros <- function(family) {
  model <- glmmTMB(visits ~ b + x, d, ziformula = ~b, family = family)
  whole <- function(rows) with(predict(model, rows, type = "response", se.fit = TRUE), limits(log(fit), se.fit / fit, exp))
  list(rows = whole(new), means = setNames(whole(data.frame(b = c("b1", "b2"), x = mean(d$x))), c("estimate", "lower", "upper")))
}

rated <- transform(d, rating = factor(rating))
ordered <- ordinal::clm(rating ~ a + x, data = rated)
pick <- function(grid) { table <- as.data.frame(summary(grid)); se <- which(names(table) == "SE"); setNames(table[c(se - 1, se)], c("estimate", "se")) }

# Where (b1 + b3 m)² = t² Var(b1 + b3 m).
moderated <- lm(count ~ w * x, d)
b <- coef(moderated)[c(2, 4)]
V <- vcov(moderated)[c(2, 4), c(2, 4)] * qt(0.975, df.residual(moderated))^2
roots <- sort(Re(polyroot(c(b[1]^2 - V[1, 1], 2 * (b[1] * b[2] - V[1, 2]), b[2]^2 - V[2, 2]))))

values <- list(
  columns = as.list(d[c("rating", "visits")]), new = as.list(new),
  regression = list(confidence = of_lm("confidence"), prediction = of_lm("prediction")),
  crossed = c(error_variances(crossed, 1 / sigma(crossed)^2), list(predicted = unname(predict(crossed, new, allow.new.levels = TRUE)))),
  fixedOnly = with(satterthwaite, data.frame(predicted = emmean, lower = lower.CL, upper = upper.CL)),
  counts = limits(counted$fit, counted$se.fit, exp)[1:2, ],
  quantiles = data.frame(lower = mapply(quantile_of, at$fit, at$se.fit, 0.25), upper = mapply(quantile_of, at$fit, at$se.fit, 0.75)) |> `rownames<-`(NULL),
  zero = with_zeros(poisson), hurdle = with_zeros(truncated_poisson),
  ordinal = list(
    rows = unname(predict(ordered, new[c("a", "x")])$fit), latent = pick(emmeans(ordered, "a")),
    categories = pick(emmeans(ordered, "a", mode = "mean.class")), probabilities = pick(emmeans(ordered, c("rating", "a"), mode = "prob"))
  ),
  boundaries = I(roots[roots > min(d$x) & roots < max(d$x)])
)
jsonlite::write_json(values, "packages/compare/test/inference/fixtures/predictions.json", digits = I(9), auto_unbox = TRUE)
