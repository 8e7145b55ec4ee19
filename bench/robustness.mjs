// Fits small, hard data sets, and counts how often Ockham and default lme4 end above the best optimum that anyone finds.
// Usage: node bench/robustness.mjs [DATA_SETS [FIRST_SEED]]. By default the data sets are ones that the search was not
// tuned on. It fails if Ockham misses, or if one of its LRTs is negative.
import { fit, fitDesign } from "./support/fit-from-start.mjs";
import { FIRST_FRESH_SEED, hardCase } from "./support/hard-data.mjs";
import { hasR, rCases, runR } from "./support/r.mjs";
import { draws } from "./support/synthetic.mjs";

const STARTS = 40;
const MISS = 1e-4;

/** Covariance matrices of widely varying size; a third of the starts lie on the boundary. */
function randomStart(design, { normal, below }) {
  const entries = design.random.flatMap(({ columns }) => {
    const size = Math.exp(1.3 * normal() - 0.7);
    const rank = below(3) ? columns.length : below(columns.length + 1);
    const root = columns.map(() => Array.from({ length: rank }, () => size * normal()));
    return root.flatMap((a) => root.map((b) => a.reduce((total, value, i) => total + value * b[i], 0)));
  });
  return Float64Array.from(entries);
}

function bestOfStarts({ design, reml }, random) {
  const from = () => fitDesign(design, { reml, start: randomStart(design, random), whitened: true, screen: false });
  return Math.min(...Array.from({ length: STARTS }, () => from().deviance));
}

function fitInLme4(cases) {
  return runR(`library(lme4)
    lapply(${rCases(cases)}, function(case) {
      d <- as.data.frame(case$data)
      lapply(case$formulas, function(formula) {
        warned <- FALSE
        m <- withCallingHandlers(
          if (grepl("|", formula, fixed = TRUE)) tryCatch(lmer(formula, d, REML = case$reml), error = function(e) NULL) else lm(formula, d),
          warning = function(w) warned <<- TRUE)
        list(deviance = if (is.null(m)) 1e300 else -2 * c(logLik(m, REML = case$reml)), warned = warned || is.null(m))
      })
    })`);
}

const [count = 2400, firstSeed = FIRST_FRESH_SEED] = process.argv.slice(2).map(Number);
const cases = Array.from({ length: count }, (_, place) => hardCase(firstSeed + place));
const peers = hasR ? fitInLme4(cases) : undefined;
if (!peers) console.log("Rscript is not on PATH, so lme4 is left out.");

const counts = {};
for (const { seed, kind, data, formulas, reml } of cases) {
  const ours = formulas.map((formula) => fit(data, formula, { reml }));
  const theirs = peers?.[seed - firstSeed];
  const best = ours.map((model, m) => Math.min(bestOfStarts(model, draws(-seed)), theirs?.[m].deviance ?? Infinity));
  const misses = (fits) => fits.filter(({ deviance }, m) => deviance > best[m] + MISS);
  const negative = ([smaller, larger]) => smaller.deviance - larger.deviance < -1e-8;
  const found = {
    "data sets": true,
    "Ockham misses": misses(ours).length > 0 || ours.some((model) => !model.converged),
    "Ockham LRT < 0": negative(ours),
    ...(theirs && {
      "lme4 misses": misses(theirs).length > 0,
      "without a warning": misses(theirs).some(({ warned }) => !warned),
      "lme4 LRT < 0": theirs[0].deviance - theirs[1].deviance < -MISS,
    }),
  };
  if (found["Ockham misses"] || found["Ockham LRT < 0"]) {
    const excess = Math.max(...ours.map(({ deviance }, m) => deviance - best[m]));
    console.log(`Ockham falls short by ${excess.toPrecision(2)} on seed ${seed} (${kind}).`);
    process.exitCode = 1;
  }
  for (const row of [kind, "all"]) {
    counts[row] ??= {};
    for (const [name, happened] of Object.entries(found)) counts[row][name] = (counts[row][name] ?? 0) + happened;
  }
}
const { all, ...kinds } = counts;
console.table({ ...kinds, all });
