// The whole `mediate` command against CmdStan's sampling alone, in CPU time for an effective draw of the worst path.
// MEDIATION_DATA names another CSV file with the columns participant, trial, x, m and a binary y.
import { simulateMediation } from "../../dist/node/index.js";
import { cmdstan, compileStan, perEffectiveDraw, sampleStan } from "../support/cmdstan.mjs";
import { scratchPath, writeCsv } from "../support/files.mjs";
import { hasR, runR } from "../support/r.mjs";
import { timeCommand } from "../support/time.mjs";

const PATHS = ["a", "b", "cPrime"].flatMap((path) => [`${path}Within`, `${path}Between`]);
const OPTIONS =
  "--participant participant --trial trial --x x --mediator m --outcome y --outcome-family bernoulli --slopes a --priors unit --insist --format json".split(
    " ",
  );

function synthetic(participants) {
  const parameters = { aWithin: 0.5, sdA: 0.3, sigmaM: 0.7, bWithin: 0.8, sdY: 0.6 };
  return writeCsv(simulateMediation({ participants, trials: 20, outcomeFamily: "bernoulli", parameters }).data);
}

function ockham(path, draws, runs) {
  const { cpu, stdout } = timeCommand(["mediate", path, ...OPTIONS, "--draws", String(draws)], runs);
  const [{ effects, convergence }] = JSON.parse(stdout).models;
  return { cpu, convergence, ess: Math.min(...PATHS.flatMap((name) => effects[name]?.essBulk ?? [])) };
}

function stan(path, draws) {
  const data = scratchPath("json");
  runR(`d <- read.csv(${JSON.stringify(path)})
    who <- as.integer(factor(d$participant))
    between <- cbind(tapply(d$x, who, mean), tapply(d$m, who, mean))
    jsonlite::write_json(list(trials = nrow(d), participants = max(who), participant = who, m = d$m, y = d$y,
      between = unname(between), within = unname(cbind(d$x, d$m) - between[who, ])), ${JSON.stringify(data)}, auto_unbox = TRUE, digits = NA)
    TRUE`);
  return sampleStan(compileStan("mediation"), data, draws, "^paths\\.[1-6]$");
}

export const cases = [
  {
    name: "mediation, an effective draw of the worst path, whole command",
    target: 30,
    run({ tiny }) {
      const path = process.env.MEDIATION_DATA ?? synthetic(tiny ? 10 : 100);
      const draws = tiny ? 50 : 1000;
      const ours = ockham(path, draws, tiny ? 1 : 3);
      const peer = hasR && cmdstan ? stan(path, draws) : undefined;
      return perEffectiveDraw(ours, peer, "CmdStan");
    },
  },
  {
    name: "mediation, CPU time for 100,000 trials over that for 10,000",
    limit: 12,
    slow: true,
    run({ tiny }) {
      const [small, large] = (tiny ? [5, 50] : [500, 5000]).map((participants) =>
        ockham(synthetic(participants), tiny ? 20 : 1000, 1),
      );
      const remark = `${(large.cpu / 1000).toFixed(1)} s for the larger, which ${large.convergence.passed ? "converged" : "did not converge"}`;
      return { value: large.cpu / small.cpu, unit: "×", remark };
    },
  },
];
