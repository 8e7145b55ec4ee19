// Residual structures beside mmrm and nlme, and how the time of a serial structure grows with the length of one series.
import { fit } from "../../dist/node/index.js";
import { fitCase } from "../support/fit-case.mjs";
import { shuffled } from "../support/synthetic.mjs";
import { timeFresh } from "../support/time.mjs";
import { seriesData, trialData } from "../support/trials.mjs";

const MEAN = "y ~ base + arm * visit";
const mmrm = { name: "mmrm", library: "mmrm", call: `mmrm(${MEAN} + us(visit | id), d, reml = FALSE)` };
const nlme = {
  name: "nlme",
  library: "nlme",
  call: 'lme(y ~ x + time, d, ~ 1 | id, correlation = corAR1(form = ~ time | id), method = "ML")',
};

const unstructured = (name, target, patients, visits) =>
  fitCase(
    `unstructured residuals with dropout, ${name}`,
    target,
    `${MEAN}; residual ~ us(visit | id)`,
    () => trialData(patients, visits, { dropout: 0.35 / visits }),
    { peer: mmrm },
  );

/** Linear time gives about 10. */
const growth = (structure) => ({
  name: `${structure}: a series of 100,000 over one of 10,000`,
  async run({ tiny }) {
    const work = (data) => fit(data, `y ~ x; residual ~ ${structure}(time | id)`, { reml: false });
    const time = async (length) =>
      (await timeFresh(shuffled(seriesData(1, length, { uneven: structure === "car1" })), work, { tiny })).ms;
    return { value: (await time(100_000)) / (await time(10_000)), unit: "times as long" };
  },
});

export const cases = [
  unstructured("200 by 4 visits", 100, 200, 4),
  unstructured("1,000 by 10 visits", 200, 1000, 10),
  fitCase(
    "AR(1) beside a random intercept, 300 by 20",
    100,
    "y ~ x + time + (1 | id); residual ~ ar1(time | id)",
    () => seriesData(300, 20),
    { peer: nlme },
  ),
  growth("ar1"),
  growth("car1"),
];
