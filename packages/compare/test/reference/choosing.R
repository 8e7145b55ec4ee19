# Writes what MuMIn, lme4 and nlme give for rankings, criteria and reductions on the synthetic examples.
# From the repository's root: Rscript packages/compare/test/reference/choosing.R
suppressMessages({ library(lme4); library(MuMIn) })
options(na.action = na.fail)
examples <- lapply(c(reaction = "reaction", schools = "schools"), function(name) na.omit(read.csv(sprintf("examples/%s.csv", name), stringsAsFactors = TRUE)))
schools <- examples$schools
tight <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-11), check.conv.singular = "ignore")
mixed <- function(formula, data) do.call(lmer, list(as.formula(formula), data, REML = FALSE, control = tight))

# `slopes` are covariates that no interaction redefines.
ranking <- function(example, formula, widest, rank, slopes, family = "gaussian") {
  table <- suppressMessages(dredge(widest, rank = get(rank)))
  fits <- get.models(table, TRUE)
  weights <- as.numeric(table$weight)
  average <- function(name) {
    at <- function(read) sapply(fits, function(fit) if (name %in% rownames(vcov(fit))) read(fit) else 0)
    b <- at(function(fit) MuMIn::coefTable(fit)[name, 1])
    se <- at(function(fit) sqrt(vcov(fit)[name, name]))
    list(name = name, estimate = sum(weights * b), se = sqrt(sum(weights * (se^2 + (b - sum(weights * b))^2))))
  }
  rows <- head(examples[[example]], 3)
  etas <- sapply(fits, function(fit) if (is(fit, "merMod")) predict(fit, rows, re.form = NA) else predict(fit, rows))
  list(
    example = example, formula = formula, family = family, rank = tolower(rank), count = nrow(table),
    values = head(table[[which(names(table) == "delta") - 1]], 5), weights = head(weights, 5), importance = as.list(sw(table)),
    averaged = lapply(slopes, average), predicted = get(family)()$linkinv(as.numeric(etas %*% weights))
  )
}
plain <- "rt ~ age * smoker + sex + sleep"
nested <- "score ~ ses + sex + sector + homework + size + (1 | school)"
binary <- "passed ~ ses + sex + homework + size"
rankings <- list(
  ranking("reaction", plain, do.call(lm, list(as.formula(plain), examples$reaction)), "AICc", "sleep"),
  ranking("schools", nested, mixed(nested, schools), "BIC", c("ses", "homework", "size")),
  ranking("schools", binary, do.call(glm, list(as.formula(binary), binomial, schools, control = list(epsilon = 1e-12))), "AIC", c("homework", "size"), "binomial")
)

# By brute force on the first five rows of twenty schools: each outcome is nudged, and each school left out.
few <- schools[schools$school %in% unique(schools$school)[21:40] & ave(schools$ses, schools$school, FUN = seq_along) <= 5, ]
criteria <- function(formula, weights = NULL) {
  few$w <- if (is.null(weights)) 1 else few[[weights]]
  from <- function(start, data) do.call(lmer, list(as.formula(formula), data, REML = FALSE, control = tight, weights = data$w, start = start))
  # From its usual start, lme4 can stop at an intercept variance of zero, short of the optimum.
  starts <- if (grepl("ses | school", formula, fixed = TRUE)) list(NULL, c(0.2, -0.3, 0.1), c(0.2, 0.3, 0.1)) else list(NULL)
  fitTo <- function(data) {
    fits <- lapply(starts, from, data)
    fits[[which.min(sapply(fits, deviance))]]
  }
  fit <- fitTo(few)
  nudged <- function(row, by) {
    few$score[row] <- few$score[row] + by
    fitted(from(getME(fit, "theta"), few))[row]
  }
  freedom <- sum(sapply(seq_len(nrow(few)), function(row) (nudged(row, 0.05) - nudged(row, -0.05)) / 0.1))
  left <- sapply(unique(few$school), function(school) {
    others <- fitTo(few[few$school != school, ])
    own <- few[few$school == school, ]
    blocks <- VarCorr(others)
    covariance <- diag(sigma(others)^2 / own$w) + Reduce(`+`, lapply(blocks, function(block) {
      z <- cbind("(Intercept)" = 1, as.matrix(own[c("ses", "homework")]))[, rownames(block), drop = FALSE]
      z %*% block %*% t(z)
    }))
    residual <- own$score - predict(others, own, re.form = NA)
    determinant(2 * pi * covariance)$modulus + sum(residual * solve(covariance, residual))
  })
  misfit <- -2 * sum(dnorm(few$score, fitted(fit), sigma(fit) / sqrt(few$w), log = TRUE))
  list(formula = formula, weights = weights, singular = isSingular(fit), conditionalAic = misfit + 2 * (1 + freedom), cv = sum(left))
}

# The reduction of (1 + ses * sex | school), with sex as a half above or below zero.
schools$half <- (schools$sex == "girl") - 0.5
random <- c("(1 + ses * sex | school)", "(1 + ses * half || school)", "(1 + ses + half || school)", "(1 + ses || school)", "(1 + ses + half | school)", "(1 + ses | school)", "(1 | school)")

jsonlite::write_json(
  list(
    rankings = rankings,
    few = few,
    criteria = list(
      criteria("score ~ ses + (1 | school)"), criteria("score ~ ses + (1 | school)", "size"),
      criteria("score ~ ses + (1 + ses | school)"), criteria("score ~ sex + (1 + homework || school)")
    ),
    deviances = sapply(random, function(part) deviance(mixed(paste("score ~ ses * sex +", part), schools)), simplify = FALSE)
  ),
  "packages/compare/test/selection/fixtures/choosing.json", auto_unbox = TRUE, digits = NA, null = "null", dataframe = "columns"
)
