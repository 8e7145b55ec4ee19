// Fits small trials with heavy dropout by REML, and counts how often Ockham, mmrm and nlme fail, or end above the best
// optimum that any of them finds, or Ockham from random starts.
// Usage: node bench/dropout-trials.mjs [TRIALS] [FIRST_SEED]. It fails if Ockham ever does either.
import { fit, fitDesign } from "./support/fit-from-start.mjs";
import { hasR, rCases, runR } from "./support/r.mjs";
import { draws } from "./support/synthetic.mjs";
import { trialData } from "./support/trials.mjs";

const STARTS = 12;
const MISS = 1e-3;
const MEAN = "y ~ base + arm * visit";
const STRUCTURES = {
  us: { ours: "us(visit | id)", mmrm: "us", nlme: "corSymm(form = ~ time | id)" },
  toeph: {
    ours: "toep(visit | id); sigma ~ visit",
    mmrm: "toeph",
    nlme: "corARMA(form = ~ time | id, p = max(d$time) - 1)",
  },
  arh1: { ours: "ar1(visit | id); sigma ~ visit", mmrm: "ar1h", nlme: "corAR1(form = ~ time | id)" },
};

/**
 * 20 to 44 patients and 4 or 5 visits, with 15% to 35% leaving at each. Fewer completers than the visits and three can
 * be predicted exactly at the last visit, so that the likelihood has no maximum: such a trial is drawn again.
 */
function smallTrial(seed) {
  const { below, uniform } = draws(seed);
  for (;;) {
    const visits = 4 + below(2);
    const settings = { dropout: 0.15 + 0.2 * uniform(), rho: 0.9 * uniform(), level: 2 * uniform(), seed: below(1e9) };
    const data = trialData(20 + below(25), visits, settings);
    const completers = data.arm.filter((_, row) => data.visit[row] === `V0${visits}`);
    const kind = ["us", "us", "toeph", "arh1"][seed % 4];
    if (completers.length >= visits + 3 && new Set(completers).size === 2) return { seed, kind, data };
  }
}

function attempt(work) {
  try {
    const { converged, deviance } = work();
    return converged ? deviance : null;
  } catch (error) {
    if (error.name !== "OckhamError") throw error;
    return null;
  }
}

/** The kernel moves correlations that are not valid together to the nearest that are. */
function fromRandomStarts({ design, relativeCovariances }, { uniform }) {
  const start = () => relativeCovariances.map(() => 1.7 * uniform() - 0.75);
  return Array.from({ length: STARTS }, () =>
    attempt(() => fitDesign(design, { reml: true, start: start(), screen: false })),
  );
}

function fitInR(trials) {
  const choice = (peer, wrap) => Object.entries(STRUCTURES).map(([kind, own]) => `${kind} = ${wrap(own[peer])}`);
  return runR(`library(mmrm); library(nlme)
    attempt <- function(model) tryCatch(-2 * c(logLik(model)), error = function(e) NA)
    lapply(${rCases(trials)}, function(trial) {
      d <- transform(as.data.frame(trial$data, stringsAsFactors = TRUE), id = factor(id), time = as.integer(visit))
      list(
        mmrm = attempt(mmrm(switch(trial$kind, ${choice("mmrm", (name) => `${MEAN} + ${name}(visit | id)`)}), d)),
        nlme = attempt(gls(${MEAN}, d, switch(trial$kind, ${choice("nlme", String)}), varIdent(form = ~ 1 | visit),
          control = glsControl(apVar = FALSE))))
    })`);
}

const [count = 1000, first = 0] = process.argv.slice(2).map(Number);
const trials = Array.from({ length: count }, (_, k) => smallTrial(first + k));
const peers = hasR ? fitInR(trials) : [];
if (!hasR) console.log("Rscript is not on PATH, so mmrm and nlme are left out.");

const counts = {};
for (const [k, { seed, kind, data }] of trials.entries()) {
  let model;
  const ours = attempt(() => (model = fit(data, `${MEAN}; residual ~ ${STRUCTURES[kind].ours}`)));
  const found = { Ockham: ours, ...peers[k] };
  const all = [...Object.values(found), ...(model ? fromRandomStarts(model, draws(-seed)) : [])];
  const best = Math.min(...all.filter((deviance) => deviance !== null));
  if (ours === null || ours > best + MISS) {
    console.log(`Ockham falls short on seed ${seed} (${kind}): ${ours} for ${best}.`);
    process.exitCode = 1;
  }
  for (const name of [kind, "all"]) {
    counts[name] ??= { trials: 0 };
    const row = counts[name];
    row.trials++;
    for (const [fitter, deviance] of Object.entries(found)) {
      row[`${fitter} fails`] = (row[`${fitter} fails`] ?? 0) + (deviance === null);
      row[`${fitter} misses`] = (row[`${fitter} misses`] ?? 0) + (deviance > best + MISS);
    }
  }
}
const { all, ...kinds } = counts;
console.table({ ...kinds, all });
