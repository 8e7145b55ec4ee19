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

values <- list(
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
