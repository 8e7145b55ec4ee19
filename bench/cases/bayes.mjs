// The whole `bayes` command, with its checks and PSIS-LOO, against the sampling alone of the Stan program that brms
// writes for the same model and priors. The measure is CPU time for an effective draw of the worst fixed effect or SD.
import { cmdstan, compileStan, perEffectiveDraw, sampleStan } from "../support/cmdstan.mjs";
import { scratchPath, writeCsv } from "../support/files.mjs";
import { hasR, runR } from "../support/r.mjs";
import { addEffects, clusteredData, column, draws, shuffled } from "../support/synthetic.mjs";
import { timeCommand } from "../support/time.mjs";

/** Each subject answers each item once, in one of two conditions. */
function crossedBinary(subjects, items) {
  const random = draws(2);
  const n = subjects * items;
  const [subject, item] = [column(n, (row) => 1 + Math.floor(row / items)), column(n, (row) => 1 + (row % items))];
  const x = column(n, (row) => ((subject[row] + item[row]) % 2) - 0.5);
  const eta = x.map((value) => 0.5 + 0.6 * value);
  addEffects(eta, subject, 0.8, null, random);
  addEffects(eta, item, 0.5, null, random);
  return { y: eta.map((value) => Number(random.uniform() < 1 / (1 + Math.exp(-value)))), x, subject, item };
}

function ockham(path, formula, family, count, runs) {
  const options = ["--family", family, "--draws", String(count), "--insist", "--refits", "0", "--format", "json"];
  const { cpu, stdout } = timeCommand(["bayes", path, formula, ...options], runs);
  const [{ coefficients, random, sigma }] = JSON.parse(stdout).models;
  const estimates = [...coefficients, ...random.flatMap(({ sd }) => sd), ...(sigma ? [sigma] : [])];
  return { cpu, ess: Math.min(...estimates.map(({ essBulk }) => essBulk)) };
}

/** The data's predictors have SDs of about 1 or ½, so one prior for each class is as weak as the default ones. */
function brms(name, path, formula, family, count) {
  const data = scratchPath("json");
  const source = runR(`d <- read.csv(${JSON.stringify(path)})
    linear <- "${family}" == "gaussian"
    width <- 2.5 * if (linear) sd(d$y) else 1
    normal <- function(mean, sd, class) brms::set_prior(sprintf("normal(%f, %f)", mean, sd), class = class)
    prior <- normal(if (linear) mean(d$y) else qlogis(mean(d$y)), width, "Intercept") + normal(0, width, "b") + normal(0, width / 2, "sd")
    if (linear) prior <- prior + normal(0, width / 2, "sigma") + brms::set_prior("lkj(2)", class = "cor")
    model <- list(${formula}, data = d, family = "${family}", prior = prior)
    input <- lapply(unclass(do.call(brms::make_standata, model)), function(x) if (length(dim(x)) == 1) I(c(x)) else x)
    jsonlite::write_json(input, ${JSON.stringify(data)}, auto_unbox = TRUE, digits = NA)
    as.character(do.call(brms::make_stancode, model))`);
  return sampleStan(compileStan(name, source), data, count, "^(b[._]|sd_|sigma$)");
}

const bayesCase = (name, target, program, formula, family, makeData) => ({
  name: `an effective draw of the worst fixed effect or SD, whole command: ${name}`,
  target,
  run({ tiny, alone }) {
    const path = writeCsv(shuffled(makeData(tiny)));
    const count = tiny ? 50 : 1000;
    const ours = ockham(path, formula, family, count, tiny ? 1 : 3);
    const peer = hasR && cmdstan && !alone ? brms(program, path, formula, family, count) : undefined;
    return perEffectiveDraw(ours, peer, "brms on CmdStan");
  },
});

export const cases = [
  bayesCase("Gaussian slope, 2,000 rows", 80, "slope", "y ~ x1 + x2 + (1 + x1 | g)", "gaussian", (tiny) =>
    tiny ? clusteredData(100, 10, 2) : clusteredData(2000, 100, 2),
  ),
  bayesCase("crossed logistic, 56 by 32", 15, "crossed", "y ~ x + (1 | subject) + (1 | item)", "bernoulli", (tiny) =>
    tiny ? crossedBinary(10, 8) : crossedBinary(56, 32),
  ),
];
