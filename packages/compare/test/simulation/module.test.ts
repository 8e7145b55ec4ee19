import { expect, test } from "vitest";
import { fit, generatedData, planStudy, simulate } from "../../src/index.ts";
import { near, trialStudy } from "./studies.ts";

const moduleOf = (code) => ({ module: `data:text/javascript,${encodeURIComponent(code)}`, workers: 1 });

const OWN = moduleOf(`
  export function generate({ random, parameters }) {
    const x = Array.from({ length: parameters.n }, (_, row) => row % 2);
    return { x, y: x.map(() => random.normal(3, 2)) };
  }
  export function statistic({ data, random }) {
    return { mean: data.y.reduce((sum, y) => sum + y) / data.y.length, heads: random.uniform() < 0.3, never: null };
  }`);

test("a module generates the data and measures them, beside the study's own models", async () => {
  const study = { replicates: 600, models: ["y ~ 1", "y ~ x"], vary: { "parameters.n": [4, 16] } };
  const { conditions } = await simulate(study, OWN);
  for (const { n, tests, statistics } of conditions) {
    near(tests[0].f, 0.05);
    near(statistics[0].mean, 3);
    near(statistics[0].sd, 2 / Math.sqrt(n));
    near(statistics[1].rate, 0.3);
    expect(statistics[2].missing).toBe(600);
  }
  const { data } = await generatedData(await planStudy(study, OWN), 2, 1, { workers: 1 });
  const { conditions: first } = await simulate(study, { ...OWN, replicates: 2 });
  const { data: second } = await generatedData(await planStudy(study, OWN), 2, 2, { workers: 1 });
  const slopes = [data, second].map((own) => fit(own, "y ~ x").coefficients[1].estimate);
  expect(first[1].models[1].coefficients[1].mean.value).toBeCloseTo((slopes[0] + slopes[1]) / 2, 10);
});

test("a generator can change what the truth drew, and factors keep their reference", async () => {
  const study = trialStudy(6, {
    replicates: 10,
    design: { factors: { arm: { levels: ["waiting", "therapy"], between: "school" } } },
    truth: { fixed: { "(Intercept)": 0, "arm[therapy]": 1 } },
  });
  const shifted = moduleOf(
    `export const generate = ({ data }) => ({ ...data, y: data.y.map((y, row) => y + 5 * (data.arm[row] === "therapy")) });`,
  );
  const [plain, changed] = await Promise.all([{ workers: 1 }, shifted].map((options) => simulate(study, options)));
  const biasOf = ({ conditions }) => conditions[0].models[0].coefficients[1].bias.value;
  expect(biasOf(changed) - biasOf(plain)).toBeCloseTo(5, 8);
});

test.each([
  ["export const other = 1;", "must export a function"],
  ["export const statistic = (", "could not be loaded"],
  ["export const statistic = () => ({ a: Math.random() });", "two different answers"],
  ["export const statistic = async () => ({});", "at once"],
  ["export const statistic = () => 3;", "named values"],
  ["export const statistic = ({ random }) => ({ a: random.gamma(-1) });", "No gamma distribution"],
  ["export const statistic = ({ replicate }) => ({ [replicate > 9 ? 'b' : 'a']: 1 });", "same names"],
  [
    "export const statistic = ({ replicate, data }) => ({ a: replicate === 7 ? data.z.length : 1 });",
    "replicate 7 of condition 1",
  ],
  ["export const generate = () => 3;", "must return data"],
])("the module %s is refused", async (code, message) => {
  await expect(simulate(trialStudy(4, { replicates: 12 }), moduleOf(code))).rejects.toMatchObject({
    code: "module-failed",
    message: expect.stringContaining(message),
  });
});

test("a study cannot name a module itself", async () => {
  await expect(planStudy({ ...trialStudy(4), module: OWN.module })).rejects.toMatchObject({ path: ["module"] });
  await expect(planStudy({ ...trialStudy(4), parameters: { n: 1 } })).rejects.toMatchObject({ path: ["parameters"] });
});
