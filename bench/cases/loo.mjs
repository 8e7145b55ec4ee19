// PSIS-LOO beside R's loo: the time an observation at 4,000 draws, from a matrix in memory, on one core.
import { writeFileSync } from "node:fs";
import { loo } from "../../dist/node/index.js";
import { scratchPath } from "../support/files.mjs";
import { regressionLogLik } from "../support/log-likelihoods.mjs";
import { timeR } from "../support/r.mjs";
import { column } from "../support/synthetic.mjs";
import { timeCall } from "../support/time.mjs";

const DRAWS = 4000;

async function run({ tiny }, chains, correlation) {
  const observations = tiny ? 10 : 2000;
  const at = regressionLogLik(DRAWS, observations, correlation);
  const values = column(DRAWS * observations, (cell) => at(cell % DRAWS, Math.floor(cell / DRAWS)));
  const work = () => loo({ values, draws: DRAWS, observations, chains });
  const ours = await timeCall(work, { tiny });

  const path = scratchPath("bin");
  writeFileSync(path, values);
  const shape = chains ? [DRAWS / chains, chains, observations] : [DRAWS, observations];
  const peer = timeR(
    `ll <- array(readBin(${JSON.stringify(path)}, "double", ${values.length}), c(${shape}))`,
    `loo::loo(ll, r_eff = ${chains ? "loo::relative_eff(exp(ll))" : 1}, cores = 1)$estimates[[1, 1]]`,
  );
  const remark = peer ? `elpd differs by ${Math.abs(work().elpd - peer.value).toExponential(0)}` : "";
  return { ours: ours / observations, peer: peer && peer.ms / observations, peerName: "loo", remark };
}

export const cases = [
  { name: "PSIS-LOO, independent draws", target: 50, run: (options) => run(options, undefined, 0) },
  {
    name: "PSIS-LOO with relative efficiency, autocorrelation 0.3",
    target: 25,
    run: (options) => run(options, 4, 0.3),
  },
  {
    name: "PSIS-LOO with relative efficiency, autocorrelation 0.9",
    target: 25,
    run: (options) => run(options, 4, 0.9),
  },
];
