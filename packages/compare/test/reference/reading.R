# Writes what base R, emmeans, MuMIn, sandwich and mmrm make of the synthetic data of inference.R.
# From the repository's root: Rscript packages/compare/test/reference/reading.R
suppressMessages({ library(lmerTest); library(emmeans) })
emm_options(lmer.df = "satterthwaite", msg.nesting = FALSE, msg.interaction = FALSE)
d <- as.data.frame(jsonlite::read_json("packages/compare/test/inference/fixtures/r.json", simplifyVector = TRUE)$data)
d$site <- paste0("s", d$g)
d$slot <- paste0("k", ave(d$g, d$arm, FUN = function(g) match(g, unique(g))))
d$rt <- round(exp(d$y / 4), 4)

tight <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-12), check.conv.singular = "ignore")
rows <- function(frame, ...) { picked <- c(...); setNames(as.data.frame(frame)[picked], names(picked)) |> `rownames<-`(NULL) }
ranges <- function(grid, ...) {
  table <- as.data.frame(summary(grid, infer = TRUE, ...))
  se <- which(names(table) == "SE")
  limits <- grep("CL$", names(table))
  setNames(table[c(se - 1, se, limits)], c("estimate", "se", "lower", "upper"))
}
tests <- function(grid) cbind(ranges(grid), p = summary(grid)$p.value)

# Type III tests with the covariates centred by hand.
centred <- transform(d, x = x - mean(x), w = w - mean(w), logw = log(w) - log(mean(w)))
type_three <- function(formula, as = formula) {
  model <- lm(as.formula(as), centred, contrasts = list(a = contr.sum))
  table <- drop1(model, attr(terms(model), "term.labels"), test = "F")[-1, ]
  list(formula = formula, terms = rows(table, statistic = "F value", df1 = "Df"))
}

nested <- lm(y ~ b + arm / site, d)
intercepts <- lmer(y ~ a * b + x + (1 | g), d, control = tight)
plain <- lm(y ~ a + x, d)
logged <- emmeans(lmer(log(rt) ~ a + x + (1 | g), d, control = tight), "a")

# CR2 and its tests from their definitions, with n × n matrices, in rows that V has whitened.
robust <- function(X, y, V, cluster, tested) {
  white <- solve(t(chol(V)))
  X <- white %*% X
  M <- solve(crossprod(X))
  beta <- M %*% crossprod(X, white %*% y)
  rest <- diag(nrow(X)) - X %*% M %*% t(X)
  root <- function(S) with(eigen(S, TRUE), vectors %*% (ifelse(values > 1e-8, 1 / sqrt(abs(values)), 0) * t(vectors)))
  # For each cluster, the linear map from the errors to its share of the estimates' error.
  maps <- lapply(split(seq_along(y), cluster), function(j) M %*% t(X[j, , drop = FALSE]) %*% root(rest[j, j, drop = FALSE]) %*% rest[j, , drop = FALSE])
  covariance <- Reduce(`+`, lapply(maps, function(map) tcrossprod(map %*% white %*% y)))
  degrees <- function(k) {
    own <- lapply(maps, function(map) map[k, , drop = FALSE])
    own <- lapply(own, function(map) root(Reduce(`+`, lapply(own, tcrossprod))) %*% map)
    total <- sum(sapply(own, function(a) sapply(own, function(b) { P <- tcrossprod(a, b); sum(P * t(P)) + sum(diag(P))^2 })))
    length(k) * (length(k) + 1) / total
  }
  q <- length(tested)
  eta <- degrees(tested)
  wald <- drop(t(beta[tested]) %*% solve(covariance[tested, tested], beta[tested]))
  list(
    coefficients = data.frame(se = unname(sqrt(diag(covariance))), df = sapply(seq_along(beta), degrees)),
    test = list(statistic = wald * (eta - q + 1) / (eta * q), df1 = q, df2 = eta - q + 1)
  )
}
robust_fit <- function(formula, options = list(), cluster = "g") {
  weights <- if (is.null(options$weights)) rep(1, nrow(d)) else d[[options$weights]]
  mixed <- grepl("|", formula, fixed = TRUE)
  model <- do.call(if (mixed) lmer else lm, c(list(as.formula(formula), d, weights = weights), if (mixed) list(control = tight)))
  V <- diag(1 / weights) + if (mixed) as.matrix(tcrossprod(getME(model, "Z") %*% getME(model, "Lambda"))) else 0
  c(list(formula = formula, options = c(options, cluster = cluster)), robust(model.matrix(model), d$y, V, d[[cluster]], 2:3))
}
visits <- transform(d, g = factor(g), visit = factor(ave(g, g, FUN = seq_along)))
repeated <- mmrm::mmrm(y ~ a + x + cs(visit | g), visits, method = "Satterthwaite", vcov = "Empirical-Bias-Reduced")

empty <- lmer(y ~ 1 + (1 | g) + (1 | item), d, control = tight)
levels_of <- function(model) rev(as.data.frame(VarCorr(model))$vcov)[c(2, 3, 1)]
z_scores <- transform(d, y = scale(y)[, 1], x = scale(x)[, 1], w = scale(log(w))[, 1])
shares <- function(model, method = 1) as.list(setNames(MuMIn::r.squaredGLMM(model)[method, ], c("r2Marginal", "r2Conditional")))
single <- d[rep(seq_len(nrow(d)), d$trials), ]
single$hit <- as.numeric(sequence(d$trials) <= single$hits)

values <- list(
  robust = list(
    robust_fit("y ~ a + x + arm"), robust_fit("y ~ a + x", list(weights = "w")), robust_fit("y ~ a + x + site"),
    robust_fit("y ~ a + x + arm + (1 + x | g)"), robust_fit("y ~ a + x + (1 | g/b)", list(weights = "w")),
    robust_fit("y ~ a + x + (1 | g:b)")
  ),
  sandwich = data.frame(se = unname(sqrt(diag(sandwich::vcovCL(plain, d$g, type = "HC2"))))),
  mmrm = rows(coef(summary(repeated)), se = "Std. Error", df = "df"),
  levels = data.frame(without = levels_of(empty), with = levels_of(lmer(y ~ arm + x + (1 | g) + (1 | item), d, control = tight))),
  betas = unname(coef(lm(y ~ a * x * w, z_scores))[-1]),
  shares = list(
    slopes = shares(lmer(y ~ a + x + (1 + x | g) + (1 | item), d, control = tight)),
    binary = suppressWarnings(shares(glmer(hit ~ a + x + (1 | g), single, binomial), "theoretical"))
  ),
  columns = as.list(d[c("site", "slot", "rt")]),
  centred = list(
    type_three("y ~ a * x"), type_three("y ~ a * x * w"), type_three("y ~ a / x"), type_three("y ~ 0 + a * x"),
    type_three("y ~ a * log(w) + x", "y ~ a * logw + x")
  ),
  nested = list(
    arm = ranges(emmeans(nested, "arm")), b = ranges(emmeans(nested, "b")),
    test = rows(test(pairs(emmeans(nested, "arm")), joint = TRUE), statistic = "F.ratio", df1 = "df1"),
    within = rows(anova(lm(y ~ b + arm, d), nested)[2, ], statistic = "F", df1 = "Df")
  ),
  contrasts = list(
    planned = tests(contrast(emmeans(intercepts, "a", "b"), list(rest = c(-1, 0.5, 0.5), trend = c(-1, 0, 1)))),
    versus = tests(contrast(emmeans(intercepts, "a"), "trt.vs.ctrl", ref = 2, adjust = "holm")),
    interaction = tests(contrast(emmeans(intercepts, c("a", "b")), interaction = "pairwise", adjust = "holm"))
  ),
  effectSizes = ranges(eff_size(emmeans(plain, "a"), sigma(plain), df.residual(plain))),
  logged = list(means = ranges(logged, type = "response"), ratios = ranges(pairs(logged), type = "response")[-2])
)
jsonlite::write_json(values, "packages/compare/test/inference/fixtures/reading.json", digits = I(9), auto_unbox = TRUE, na = "null")
