import h5wasm from "h5wasm/node";
import { describe, expect, test } from "vitest";
import { regressionLogLik, writeNpy } from "../../../../bench/support/log-likelihoods.mjs";
import { loo, looModels } from "../../src/loo/index.ts";
import {
  cell,
  DRAWS,
  expectSameAsMatrix,
  fixture,
  matrixOf,
  OBSERVATIONS,
  refusal,
  temporaryFiles,
} from "./support.ts";

const save = temporaryFiles();
const range = (length, at) => Array.from({ length }, (_, i) => at(i));
const csv = (lines, name) => save(lines.map((line) => `${line.join(",")}\n`).join(""), name);
const read = (...files) => looModels(files.map((file) => ({ files: [file] })));

test.each([
  [400, 150],
  [4000, 40],
  [100, 2000],
])("%i draws of %i observations are refused only when they are transposed", async (draws, observations) => {
  const at = regressionLogLik(draws, observations);
  const [upright, turned] = [save("", "upright.npy"), save("", "turned.npy")];
  writeNpy(upright, draws, observations, at);
  writeNpy(turned, observations, draws, (i, s) => at(s, i));
  expect((await read(upright)).observations).toBe(observations);
  await expect(looModels([{ files: [turned], chains: 2 }])).rejects.toMatchObject(refusal("transposed", "Transpose"));
});

/** A NetCDF file of one chain, whose observations are a week apart. */
async function weekly(units, step, fill = Number.NaN) {
  await h5wasm.ready;
  const path = save("");
  const file = new h5wasm.File(path, "w");
  const group = file.create_group("log_likelihood");
  const weeks = group.create_dataset({ name: "week", data: Int32Array.from(range(OBSERVATIONS, (i) => i * step)) });
  weeks.create_attribute("units", units);
  weeks.make_scale("week");
  const data = Float64Array.from(range(DRAWS, (s) => range(OBSERVATIONS, (i) => cell(s, i))).flat());
  const values = group.create_dataset({ name: "y", data, shape: [1, DRAWS, OBSERVATIONS] });
  values.create_attribute("_FillValue", fill, [], "<d");
  values.attach_scale(2, weeks.path);
  file.close();
  return path;
}

test("dates are compared as dates, whatever origin and unit a file counts in", async () => {
  const january = await weekly("days since 2024-01-01 00:00:00", 7);
  const { models } = await read(january, await weekly("hours since 2024-01-01", 168));
  expect(models[1].keys.week.slice(0, 2)).toEqual(["2024-01-01", "2024-01-08"]);
  const february = await weekly("days since 2024-02-01 00:00:00", 7);
  await expect(read(january, february)).rejects.toMatchObject(refusal("unaligned-observations", "2024-02-01"));
});

test("a mark for a missing value is no log-likelihood, declared or not", async () => {
  await expect(read(await weekly("days", 7, cell(3, 2)))).rejects.toMatchObject(refusal("not-finite", "missing value"));
  for (const mark of [-9999, 9.969209968386869e36]) {
    const rows = range(DRAWS, (s) => range(OBSERVATIONS, (i) => (s === 7 && i === 2 ? mark : cell(s, i))));
    await expect(read(csv(rows))).rejects.toMatchObject(refusal("not-finite", "observation 3"));
  }
});

describe("R's array of iterations by chains by variables is read as its chains", () => {
  const half = DRAWS / 2;
  test.each([
    ["write.csv", (chain, name) => `X${chain}.${name.replace(/[[\]]/g, ".")}`],
    ["as.data.frame", (chain, name) => `${chain}.${name}`],
    ["RStan", (chain, name) => `chain:${chain}.${name}`],
  ])("as %s names them", async (_, label) => {
    const variables = ["mu", ...range(OBSERVATIONS, (i) => `log_lik[${i + 1}]`)];
    const header = ['""', ...variables.flatMap((name) => [1, 2].map((chain) => `"${label(chain, name)}"`))];
    const rows = range(half, (s) => [
      s + 1,
      0.5,
      0.25,
      ...range(OBSERVATIONS, (i) => [cell(s, i), cell(half + s, i)]).flat(),
    ]);
    expectSameAsMatrix((await read(csv([header, ...rows]))).models[0], 2);
  });
});

test("a table in long form is refused, in either order", async () => {
  const rows = range(DRAWS, (s) => range(OBSERVATIONS, (i) => [0, s, 100 + i, cell(s, i)])).flat();
  const byDraw = csv([["chain", "draw", "county", "y"], ...rows]);
  await expect(read(byDraw)).rejects.toMatchObject(refusal("unsupported-format", "long form"));
  const sorted = rows.toSorted((a, b) => a[2] - b[2]);
  await expect(read(csv([["chain", "draw", "y_dim_0", "y"], ...sorted]))).rejects.toThrow("long form");
  await expect(read(csv([["chain", "draw", "county", "y"], ...sorted]))).rejects.toThrow('"county"');
});

test("draws of parameters are refused", async () => {
  const header = ["model", ".chain", ".iteration", "interceptM", "aWithin", "sigmaM"];
  const rows = range(DRAWS, (s) => ["model", 1, s + 1, ...range(3, (i) => cell(s, i))]);
  await expect(read(csv([header, ...rows]))).rejects.toMatchObject(refusal("not-log-likelihoods", "interceptM"));
});

test("one fit's chains are not taken for models, unless they are named", async () => {
  const at = regressionLogLik(600, 40);
  const chain = (c, shift = 0) => range(200, (s) => range(40, (i) => at(200 * c + s, i) + shift * Math.sin(i)));
  const files = range(3, (c) => csv(chain(c), `fit-${c + 1}.csv`));
  await expect(read(...files)).rejects.toMatchObject(refusal("same-model", "fit-1, fit-2"));
  expect((await looModels(files.map((file, c) => ({ files: [file], name: `m${c}` })))).models).toHaveLength(3);
  expect((await read(files[0], csv(chain(1, 0.2), "fit-4.csv"))).models).toHaveLength(2);
});

test("a misspelt option is refused", async () => {
  const matrix = matrixOf(DRAWS, OBSERVATIONS, cell);
  expect(() => loo({ ...matrix, chain: 2 })).toThrow("Did you mean chains?");
  await expect(looModels([{ files: [fixture("c.npy")], variable: ["y"] }])).rejects.toThrow("Did you mean variables?");
  await expect(looModels([matrix], { worker: 1 })).rejects.toThrow("Did you mean workers?");
});
