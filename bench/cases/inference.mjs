// Type III tests and marginal means beside lmerTest and emmeans, and the reading commands beside a plain `fit`.
import { fit, means, terms } from "../../dist/node/index.js";
import { writeCsv } from "../support/files.mjs";
import { timeR } from "../support/r.mjs";
import { clusteredData, draws } from "../support/synthetic.mjs";
import { timeCall, timeCommand } from "../support/time.mjs";

const FORMULA = "y ~ a * b + x1 + (1 + x1 | g)";

/** Clustered data with a factor of three levels within clusters, and one of two levels between them. */
function factorial(n, clusters) {
  const data = clusteredData(n, clusters, 1);
  const { below } = draws(2);
  return { ...data, a: Array.from(data.y, () => `a${below(3)}`), b: Array.from(data.g, (g) => `b${g % 2}`) };
}

/** Both sides fit the model and then read it, with Satterthwaite's degrees of freedom. */
function besideR(name, ours, peerName, work) {
  const run = async ({ tiny }) => {
    const data = tiny ? factorial(300, 20) : factorial(7000, 420);
    const setup = `library(lmerTest); library(emmeans); emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf)
      d <- read.csv(${JSON.stringify(writeCsv(data))})`;
    const peer = timeR(setup, `model <- lmer(${FORMULA}, d); ${work}`);
    const p = ours(fit(data, FORMULA));
    const remark = peer && `p = ${p.toPrecision(4)} and ${peer.value.toPrecision(4)}`;
    return { ours: await timeCall(() => ours(fit(data, FORMULA)), { tiny }), peer: peer?.ms, peerName, remark };
  };
  return { name: `fit and ${name}, 7,000 rows`, target: 30, run };
}

let large;

function besideFit(command, ...options) {
  const run = ({ tiny }) => {
    const time = (name, path, more = []) => timeCommand([name, path, FORMULA, ...more], 1).cpu;
    if (!large) {
      const path = writeCsv(tiny ? factorial(300, 20) : factorial(1_000_000, 20_000));
      large = { path, fit: time("fit", path, ["--no-profile"]) };
    }
    const ours = time(command, large.path, options);
    return { ours, value: ours / large.fit, unit: "× fit", remark: "against `fit --no-profile`" };
  };
  return { name: `ockham ${[command, ...options].join(" ")}, 1,000,000 rows`, limit: 5, slow: true, run };
}

export const cases = [
  besideR("terms", (model) => terms(model).terms[0].p, "lmerTest", "anova(model)[1, 'Pr(>F)']"),
  besideR(
    "means",
    (model) => means(model, { of: "a" }).contrasts[0].p,
    "emmeans",
    "grid <- emmeans(model, 'a'); summary(grid); summary(pairs(grid))$p.value[1]",
  ),
  besideFit("fit", "--profile"),
  besideFit("terms"),
  besideFit("terms", "--df", "kenward-roger"),
  besideFit("means", "--of", "a"),
  besideFit("check"),
];
