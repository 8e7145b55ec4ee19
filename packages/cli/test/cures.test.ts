// Follows each note's advice as a user would, by copying it from the message, and checks what comes of it.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { reference } from "../../compare/test/inference/reference.ts";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "ockham-cures-"));
afterAll(() => rmSync(folder, { recursive: true }));

const { data } = reference;
const each = (value) => data.y.map((_, row) => value(row));
let files = 0;

/** A file of the synthetic data, with some more columns. */
function file(more = {}, above = "") {
  const columns = { ...data, ...more };
  const lines = each((row) => Object.values(columns).map((values) => values[row]));
  const path = join(folder, `${files++}.csv`);
  writeFileSync(path, `${above}${[Object.keys(columns), ...lines].join("\n")}\n`);
  return path;
}

function run(...args) {
  const command = [join(root, "dist/node/cli.cjs"), ...args, "--format", "json"];
  return JSON.parse(spawnSync(process.execPath, command, { cwd: root, encoding: "utf8" }).stdout);
}

const saidBy = ({ notes = [], error }, code) => [...notes, error].find((note) => note?.code === code)?.message;

/** Runs a command, gives `follow` the note or refusal, and runs what that returns, which must have neither. */
function cured(args, code, follow) {
  const before = run(...args);
  const message = saidBy(before, code);
  expect(message, JSON.stringify(before.notes ?? before)).toBeDefined();
  const after = run(...follow(message));
  expect([after.error, saidBy(after, code)]).toEqual([undefined, undefined]);
  return { before, after };
}

/** The same command with the flag that the message gives, in place of any that it had. */
function withFlag(args, code, flag) {
  return cured(args, code, (message) => {
    const [, value] = new RegExp(`${flag} (\\S+?)[.;,]?(?: |$)`).exec(message);
    return [...args, flag, value];
  });
}

const plain = file();

test("a missing code goes from its own column alone", () => {
  const path = file({ rating: each((row) => (row < 3 ? 99 : 1 + (row % 9))), iq: each((row) => 85 + (row % 30)) });
  expect(withFlag(["fit", path, "rating ~ iq"], "likely-missing-code", "--missing").after.n).toBe(157);
});

test("codes become a factor, or are declared to be amounts", () => {
  const args = ["fit", plain, "y ~ w"];
  expect(withFlag(args, "codes-as-slope", "--factor").after.coefficients).toHaveLength(4);
  const { before, after } = withFlag(args, "codes-as-slope", "--numeric");
  expect(after.deviance).toBe(before.deviance);
});

test("the word null becomes a level", () => {
  const path = file({ cue: each((row) => ["valid", "invalid", "null"][row % 3]) });
  const { after } = withFlag(["fit", path, "y ~ cue"], "null-as-missing", "--not-missing");
  expect([after.n, after.coefficients.length]).toEqual([160, 3]);
});

test("value labels give way to their numbers, and numbers to their labels", () => {
  for (const [formula, flag, count] of [
    ["age ~ arm", "--numeric", 2],
    ["age ~ calm1", "--factor", 5],
  ]) {
    const args = ["fit", "examples/wellbeing.sav", formula];
    const [, column] = new RegExp(`${flag} (\\w+)`).exec(saidBy(run(...args), "value-labels"));
    const { coefficients } = run(...args, flag, column);
    expect([coefficients.length, coefficients[1].name.includes("[")]).toEqual([count, flag === "--factor"]);
  }
});

test("reused labels are nested, and their clusters' means follow", () => {
  const path = file({ ward: each((row) => 1 + (row % 2)) });
  const nested = (message) => ["fit", path, `y ~ x + ${/write (.*)\.$/.exec(message)[1]}`];
  const { after } = cured(["fit", path, "y ~ x + (1 | g) + (1 | ward)"], "reused-labels", nested);
  expect(after.random.map(({ group }) => group)).toEqual(["ward:g", "g"]);
  const args = ["fit", path, "y ~ x_between + x_within + (1 | g/ward)", "--degroup"];
  cured([...args, "x:ward"], "invalid-option", (message) => [...args, /Write (\S+)\.$/.exec(message)[1]]);
});

test("a singular fit's simpler term is not singular", () => {
  const simpler = (message) => ["fit", plain, `flat ~ x + ${/Try (\(.*?\)) in place/.exec(message)[1]}`];
  cured(["fit", plain, "flat ~ x + (1 + x | g)"], "singular", simpler);
});

test("the term without correlations, coded as advised, does not depend on the reference level", () => {
  const path = file({ even: each((row) => data.flat[row] + (data.b[row] === "b2" ? 0.3 * data.flat[row] : 0)) });
  const message = saidBy(run("fit", path, "even ~ b + (1 + b | g)"), "singular");
  const [, term, coding] = /write (\(.*?\)) with .*--contrasts (\S+),/.exec(message);
  const [first, second] = ["b1", "b2"].map(
    (level) =>
      run("fit", path, `even ~ b + ${term}`, "--ml", "--contrasts", coding, "--reference", `b=${level}`).deviance,
  );
  expect(first).toBeCloseTo(second, 6);
});

test("with three levels, the term that is advised does not depend on their order", () => {
  const path = file({ even: each((row) => data.flat[row] * (data.a[row] === "a2" ? 1.3 : 1)) });
  const [, terms] = /whereas (.*) treats/.exec(saidBy(run("fit", path, "even ~ a + (1 + a | g)"), "singular"));
  const [first, second] = ["a1,a2,a3", "a3,a1,a2"].map(
    (levels) => run("fit", path, `even ~ a + ${terms}`, "--ml", "--levels", `a=${levels}`).deviance,
  );
  expect(first).toBeCloseTo(second, 6);
});

test.each([
  ["poisson-limit", "even ~ x", "negative-binomial", ["even ~ x", "--family", "poisson"]],
  ["no-extra-zeros", "even ~ x; zero ~ 1", "poisson", ["even ~ x", "--family", "poisson"]],
])("at the boundary %s, the simpler model fits as well", (code, formula, family, simpler) => {
  const path = file({ even: each((row) => (row % 40 === 0 ? 0 : 1 + (row % 3))) });
  const { before, after } = cured(["fit", path, formula, "--family", family], code, () => ["fit", path, ...simpler]);
  expect(after.deviance).toBeCloseTo(before.deviance, 4);
});

test("merging the separated level gives finite estimates", () => {
  const args = ["fit", file({ hit: each((row) => Number(data.a[row] === "a3" || row % 2 === 0)) })];
  const merged = ["hit ~ merged", "--compute", "merged = ifelse(a == 'a3', 'a2', a)", "--family", "binomial"];
  const { after } = cured([...args, "hit ~ a", "--family", "binomial"], "separation", () => [...args, ...merged]);
  expect(after.coefficients.every(({ p }) => p !== null)).toBe(true);
});

test("an interaction that was averaged over is shown by level", () => {
  expect(withFlag(["means", plain, "y ~ a * b", "--of", "a"], "averaged-interaction", "--by").after.means).toHaveLength(
    6,
  );
});

test("exact thirds are a contrast", () => {
  const args = ["means", plain, "y ~ factor(w)", "--of", "w", "--contrast"];
  cured([...args, "rest=-1,0.33,0.33,0.33"], "uneven-weights", (message) => [
    ...args,
    /(rest=\S+)\.$/.exec(message)[1],
  ]);
});

test("keeping to the levels that have data fills the blanks", () => {
  const args = ["means", plain, "y ~ a * b", "--where", "a != 'a3' or b != 'b1'", "--of", "a"];
  cured(args, "not-estimable", () => [...args, "--at", "b=b2"]);
});

test("new rows spelt as the fitted labels get their clusters' effects", () => {
  const [path, rows] = [file({ site: each((row) => `s${data.g[row]}`) }), join(folder, "new.csv")];
  const args = ["predict", path, "y ~ half + (1 | site)", "--compute", "half = x / 2", "--new", rows];
  writeFileSync(rows, `x,site\n${data.x[0]},S 1\n`);
  const { after } = cured(args, "new-clusters", (message) => {
    expect(message).toContain(`labels are "s${data.g[0]}"`);
    writeFileSync(rows, `x,site\n${data.x[0]},s${data.g[0]}\n`);
    return args;
  });
  expect(after.predictions[0].predicted).toBeCloseTo(run(...args.slice(0, -2)).predictions[0].predicted, 10);
});
