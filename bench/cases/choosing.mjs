// The whole `select` command, for each subset, beside MuMIn's dredge.
import { writeCsv } from "../support/files.mjs";
import { rFrame, timeR } from "../support/r.mjs";
import { addEffects, column, draws, shuffled } from "../support/synthetic.mjs";
import { timeCommand } from "../support/time.mjs";

const [ROWS, CLUSTERS] = [3000, 150];

/** Correlated predictors, of which every third has an effect of this size or less, in clusters of unequal size. */
function subsetData(terms, effect) {
  const random = draws(1);
  const g = column(ROWS, () => random.below(CLUSTERS));
  const shared = column(ROWS, random.normal);
  const predictors = Array.from({ length: terms }, () => shared.map((value) => 0.5 * value + random.normal()));
  const y = column(ROWS, (row) =>
    predictors.reduce((sum, x, j) => sum + (j % 3 ? 0 : effect / (j + 1)) * x[row], random.normal()),
  );
  addEffects(y, g, 0.6, null, random);
  return shuffled({ y, g, ...Object.fromEntries(predictors.map((x, j) => [`x${j + 1}`, x])) });
}

const namesOf = (count) => Array.from({ length: count }, (_, j) => `x${j + 1}`);

/** dredge takes as long for each subset however many there are, so it tries those of the last few terms alone. */
function dredge(data, formula, names, kept) {
  const setup = `library(lme4); library(MuMIn); d <- ${rFrame(data, ["g"])}
    widest <- lmer(${formula}, d, REML = FALSE, na.action = na.fail)`;
  const fixed = names.slice(0, kept).map((name) => `"${name}"`);
  const timing = timeR(setup, `dredge(widest, fixed = c(${fixed}))`, "nrow(value)");
  return timing && timing.ms / 2 ** (names.length - kept);
}

function subsetCase(name, terms, effect, target, slow) {
  const run = ({ tiny, alone }) => {
    const names = namesOf(tiny ? 5 : terms);
    const [data, formula] = [subsetData(names.length, effect), `y ~ ${names.join(" + ")} + (1 | g)`];
    const { cpu, stdout } = timeCommand(["select", writeCsv(data), formula, "--format", "json"], tiny || slow ? 1 : 5);
    const { count, ruledOut } = JSON.parse(stdout);
    const peer = alone ? undefined : dredge(data, formula, names, tiny ? 3 : Math.floor(terms / 2));
    const remark = `${count.toLocaleString("en")} subsets, ${ruledOut.toLocaleString("en")} ruled out by a bound`;
    return { ours: cpu / count, peer, peerName: "dredge", remark };
  };
  return { name, target, slow, run };
}

export const cases = [
  subsetCase("a subset of 14 terms with a random intercept, 3,000 rows, whole command", 14, 0.5, 1000),
  subsetCase("the same where no term matters, so that no bound spares a fit", 14, 0, 1000),
  subsetCase("a subset of 20 such terms", 20, 0, undefined, true),
];
