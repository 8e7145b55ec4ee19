import { describe, expect, test } from "vitest";
import { parseStretch } from "../../src/loo/formats/text-rows.ts";
import { looModels } from "../../src/loo/index.ts";
import {
  cell,
  codesOf,
  DRAWS,
  expectSameAsMatrix,
  matrixOf,
  OBSERVATIONS,
  refusal,
  temporaryFiles,
} from "./support.ts";

const save = temporaryFiles();
const range = (length, at) => Array.from({ length }, (_, i) => at(i));
const rows = range(DRAWS, (s) => range(OBSERVATIONS, (i) => cell(s, i)));
const names = (at) => range(OBSERVATIONS, at);
const logLik = names((i) => `log_lik.${i + 1}`);
const text = (lines, separator = ",", end = "\n") => lines.map((line) => [line].flat().join(separator) + end).join("");
const each = (change) => rows.map((row) => row.map(change));
const read = (contents, options = {}) => looModels([{ files: [contents].flat().map((one) => save(one)), ...options }]);

describe("a matrix as people save it gives the matrix's result", () => {
  const layouts = {
    "no header": text(rows),
    "no last line end": text(rows).trimEnd(),
    "R's write.csv": text([['""', ...names((i) => `"V${i + 1}"`)], ...rows.map((row, s) => [`"${s + 1}"`, ...row])]),
    "R's write.table": text([names((i) => `"V${i + 1}"`), ...rows.map((row, s) => [`"${s + 1}"`, ...row])], " "),
    "R's write.csv2": text([logLik, ...each((x) => String(x).replace(".", ","))], ";", "\r\n"),
    "pandas, with its index": text([["", ...names((i) => i)], ...rows.map((row, s) => [s, ...row])]),
    "pandas, without": text([names((i) => i), ...rows]),
    "row numbers and no header": text(rows.map((row, s) => [s + 1, ...row])),
    "named rows": text([["name", ...logLik], ...rows.map((row, s) => [`"draw, ${s}"`, ...row])]),
    "NumPy's savetxt": text(["# log-likelihoods", ...each((x) => x.toExponential(10))], " "),
    "aligned columns": text(
      each((x) => `${String(x).padStart(14)} `),
      " ",
    ),
    "tabs and a byte-order mark": `\ufeff${text([logLik, ...rows], "\t")}`,
    "a byte-order mark and no header": `\ufeff${text(rows)}`,
    "a space after each comma": text([logLik, ...rows], ", "),
    "a comma after each line": text([logLik, ...rows], ",", ",\n"),
    "carriage returns": text([logLik, ...rows], ",", "\r"),
    "quoted decimal commas": text(each((x) => `"${String(x).replace(".", ",")}"`)),
    "a title and empty rows": text([
      "Model 3 of 2024,,,,,",
      "",
      logLik,
      ...rows.slice(0, 9),
      ",,,,,",
      "",
      ...rows.slice(9),
      "",
    ]),
    "a title and no header": text(["Log-likelihoods", ...rows]),
    "capitals among parameters": text([
      ["mu", ...names((i) => `LOG_LIK[${i + 1}]`)],
      ...rows.map((row) => [0.5, ...row]),
    ]),
    "two indices without quotes": text([names((i) => `ll[${(i % 2) + 1},${(i >> 1) + 1}]`), ...rows]),
  };
  // One call reads them all, so that the workers start once.
  const result = looModels(Object.entries(layouts).map(([name, contents]) => ({ name, files: [save(contents)] })));

  test.each(Object.keys(layouts))("%s", async (name) => {
    const model = (await result).models.find((candidate) => candidate.name === name);
    expectSameAsMatrix(model);
    expect(model.keys).toBeNull();
  });
});

test("a chain column gives the chains, and is no observation", async () => {
  const lines = rows.map((row, s) => [...row, 1 + Math.floor(s / 30), 1 + (s % 30), s + 1]);
  const header = [...names((i) => `y${i}`), ".chain", ".iteration", ".draw"];
  expectSameAsMatrix((await read(text([header, ...lines]))).models[0], 2);
  await expect(read(text([header, ...lines.slice(1)]))).rejects.toMatchObject(
    refusal("unequal-chains", "chain column"),
  );
});

test("a plain matrix takes its chains from the caller, or from its files", async () => {
  expectSameAsMatrix((await read(text(rows), { chains: 3 })).models[0], 3);
  expectSameAsMatrix((await read([text(rows.slice(0, 30)), text(rows.slice(30))])).models[0], 2);
});

test("a file of many stretches is put together in order, and a fault in it has its line", async () => {
  const [draws, observations] = [400, 2000];
  const at = (s, i) => cell(s, i) - (i % 4);
  const lines = range(draws, (s) => range(observations, (i) => at(s, i)));
  const { models } = await looModels([{ files: [save(text(lines, ",", "\r\n"))], chains: 2 }], { workers: 2 });
  expectSameAsMatrix(models[0], 2, matrixOf(draws, observations, at));
  lines[390][7] = "1.2.3";
  await expect(read(text(lines, ",", "\r\n"))).rejects.toMatchObject(refusal("not-a-number", "Line 391 "));
});

test.each(["\n", "\r\n", "\r"])("stretches share no line and miss none, wherever they meet, with %j", async (end) => {
  const file = new Blob([["-1,-2", "# note", "", "-3,-4", "-5,-6"].join(end)]);
  const format = { separator: ",", mark: ".", targets: Int32Array.of(0, 1), observations: 2 };
  for (let cut = 0; cut < file.size - 1; cut++) {
    const parts = [await parseStretch(file, -1, cut, format), await parseStretch(file, cut, file.size - 1, format)];
    expect(parts.flatMap(({ values }) => [...values])).toEqual([-1, -2, -3, -4, -5, -6]);
    expect(parts[0].lines + parts[1].lines).toBe(5);
  }
});

test("numbers of 17 digits are read to within a few ulps", async () => {
  const values = range(200, (i) => -Math.exp(((i * Math.SQRT2) % 1) * 160 - 120));
  const { models } = await read(text([values, values.map(String)]));
  for (const [i, value] of values.entries()) expect(models[0].pointwiseElpd[i] / value).toBeCloseTo(1, 14);
});

describe("Stan's output", () => {
  const header = ["lp__", "accept_stat__", "theta.1", "theta.2", ...logLik];
  const draw = (row) => [-7.5, 0.9, "nan", 2, ...row];
  const warmup = range(5, () => draw(names(() => "-inf")));
  const settings = (saved, more = []) => [
    "# stan_version_major = 2",
    "# method = sample (Default)",
    "#     num_samples = 60",
    "#     num_warmup = 9",
    `#     save_warmup = ${saved}`,
    "#     thin = 2",
    ...more,
  ];
  const adapted = ["# Adaptation terminated", "# Step size = 0.1"];
  const chains = (before) =>
    [0, 30].map((first) => text([...before, ...rows.slice(first, first + 30).map(draw), "# ", "#  Elapsed Time: 1"]));

  test.each([
    ["no warm-up", [...settings("false"), header, ...adapted]],
    ["saved warm-up", [...settings("true"), header, ...warmup, ...adapted]],
    ["saved warm-up with no closing comment", [...settings("1"), header, ...warmup]],
    ["saved warm-up that was cut out by hand", [...settings("1"), header, ...adapted]],
    ["fixed parameters", [...settings("1", ["#     algorithm = fixed_param"]), header]],
  ])("%s", async (_, before) => {
    const result = await read(chains(before));
    expectSameAsMatrix(result.models[0], 2);
    expect(codesOf(result).includes("warmup-dropped")).toBe(before.includes(warmup[0]));
  });

  const [first, second] = chains([...settings("0"), header]);
  const cut = second.split("\n").slice(0, 27).join("\n");

  test("a chain that stopped early is refused beside whole ones, and pointed out alone", async () => {
    await expect(read([first, cut])).rejects.toMatchObject(refusal("unequal-chains", "has 20"));
    expect(codesOf(await read(cut))).toContain("incomplete-chain");
  });

  test.each([
    ["a run without log_lik", first.replaceAll("log_lik", "y_rep"), refusal("ambiguous-variable", "theta, y_rep")],
    ["an approximation", first.replace("= sample", "= variational"), refusal("unsupported-format", "variational")],
    ["a last line cut short", cut.slice(0, -30), refusal("ragged-row", "Line 27 ")],
    ["chains pasted together", first + second, refusal("not-a-number", "header is repeated")],
  ])("%s is refused", (_, contents, expected) => expect(read(contents)).rejects.toMatchObject(expected));
});

describe("several likelihoods", () => {
  const header = [...names((i) => `log_lik_m.${i + 1}`), ...names((i) => `log_lik_y.${i + 1}`), "z.1"];
  const file = text([header, ...rows.map((row) => [...row.map((x) => x / 4), ...row.map((x) => (3 * x) / 4), -1])]);

  test("are summed row by row", async () => {
    expectSameAsMatrix((await read(file, { variables: ["log_lik_m", "Log_Lik_Y"] })).models[0]);
  });

  test.each([
    [undefined, refusal("ambiguous-variable", "log_lik_m, log_lik_y, z")],
    [["log_lik_m", "z"], refusal("unequal-shapes", "shape (1)")],
    [["log_lik_m", "log_lik_m"], refusal("invalid-option", "twice")],
    [["log_lik"], refusal("unknown-variable", '"log_lik"')],
  ])("%j is refused", (variables, expected) => expect(read(file, { variables })).rejects.toMatchObject(expected));
});

describe("a header", () => {
  const compare = (...headers) => looModels(headers.map((header) => ({ files: [save(text([header, ...rows]))] })));
  const keys = names((i) => `p${i >> 1}_t${i % 2}`);

  test("of names gives keys", async () => {
    expect(codesOf(await compare(keys, keys))).not.toContain("order-unchecked");
    await expect(compare(keys, keys.with(4, "p9_t0"))).rejects.toMatchObject(
      refusal("unaligned-observations", "row 5"),
    );
  });

  test("of indices can show a wrong order, but never a right one", async () => {
    expect(
      codesOf(
        await compare(
          logLik,
          names((i) => i),
          names((i) => `V${i + 1}`),
        ),
      ),
    ).toContain("order-unchecked");
    const swapped = logLik.with(1, logLik[2]).with(2, logLik[1]);
    await expect(compare(logLik, swapped)).rejects.toMatchObject(refusal("unaligned-observations", "row 2"));
  });
});

const withCell = (value, s = 20, i = 2) => text([logLik, ...rows.with(s, rows[s].with(i, value))]);

test.each([
  ["a word", withCell("oops"), refusal("not-a-number", '"oops" in column 3')],
  ["an empty cell", withCell(""), refusal("not-a-number", "Line 22 ")],
  ["NA", withCell("NA"), refusal("not-finite", "observation 3 is NaN in draw 21")],
  ["-Inf", withCell("-Inf"), refusal("not-finite", "observation 3 is -Infinity in draw 21")],
  ["NA in the first cell, with no header", text(rows.with(0, rows[0].with(0, "NA"))), refusal("not-finite", "draw 1")],
  ["a first row of words", text([logLik, names(() => "?"), ...rows]), refusal("not-a-number", "Line 2 ")],
  [
    "a first row half of words",
    text(rows.with(0, [-1.5, "?", "?", "?", "?", "?"])),
    refusal("not-a-number", "Line 1 "),
  ],
  [
    "parameters beside an unknown array",
    text([["mu", ...names((i) => `a.${i + 1}`)], ...rows.map((row) => [0.5, ...row])]),
    refusal("ambiguous-variable", "a, mu"),
  ],
  ["a long row", withCell("-1,-2"), refusal("ragged-row", "7 fields")],
  ["a short first row", text(rows.with(0, [-1.5, -2.5])), refusal("ragged-row", "Line 1 ")],
  ["a short header", text([logLik.slice(1), ...rows]), refusal("ragged-row", "5 columns")],
  ["one draw", text([logLik, rows[1]]), refusal("invalid-option", "1 draw")],
  ["a header alone", text([logLik]), refusal("empty-data", "no rows")],
  ["nothing", "", refusal("empty-data", "no rows")],
  ["UTF-16", Buffer.from(text(rows), "utf16le"), refusal("unsupported-format", "not UTF-8")],
  ["gzip", Buffer.from([0x1f, 0x8b, 8, 0]), refusal("unsupported-format", "compressed")],
])("%s is refused", (_, contents, expected) => expect(read(contents)).rejects.toMatchObject(expected));
