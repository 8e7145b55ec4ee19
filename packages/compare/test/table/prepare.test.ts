import { describe, expect, test } from "vitest";
import { prepare, readTable } from "../../src/index.ts";
import { parseMissingCodes } from "../../src/internal.ts";
import { cells, contents, levels, noteCodes, notesOn, numbers, refusal } from "./helpers.ts";

test("missing codes apply to every column or to one, and leave the caller's data alone", () => {
  const data = { id: Float64Array.of(99, 999, 1), age: [99, 20, 999], rt: [1, "slow", 3] };
  expect(contents(prepare(data, { missing: [999, "slow", "AGE=99"] }))).toEqual({
    id: [99, null, 1],
    age: [null, 20, null],
    rt: [1, null, 3],
  });
  expect([...data.id]).toEqual([99, 999, 1]);
  expect(cells(prepare({ g: ["a", 999, "b"] }, { missing: [999] }), "g")).toEqual(["a", null, "b"]);
});

test("degroup uses the rows that the filter and the missing codes leave", () => {
  const data = { x: [1, 3, 999, 10, 20, 7, 50], g: ["a", "a", "a", "b", "b", null, "b"] };
  const table = prepare(data, { missing: [999], where: "x < 50 or missing(x)", degroup: ["X:g"] });
  expect(cells(table, "x_between")).toEqual([2, 2, 2, 15, 15, null]);
  expect(cells(table, "x_within")).toEqual([-1, 1, null, -5, 5, null]);
});

test("a column that is constant within clusters has exact zeros within", () => {
  const table = prepare({ x: [0.1, 0.1, 0.1, 0.7], g: [1, 1, 1, 2] }, { degroup: ["x:g"], standardize: true });
  expect(numbers(table, "x_within")).toEqual([0, 0, 0, 0]);
});

test("standardize uses the n − 1 SD of the values present, and spares factors and exempt columns", () => {
  const data = { x: [1, 3, 5, null], g: [10, 10, 20, 30], f: [1, 2, 1, 2] };
  const table = prepare(data, { factor: ["f"], standardize: true }).unscaled(["G"]);
  expect(contents(table)).toEqual({ x: [-1, 0, 1, null], g: data.g, f: ["1", "2", "1", "2"] });
  expect(table.column("x").scaling).toEqual({ center: 3, scale: 2 });
  expect(notesOn(table, "x", "g")).toEqual([{ code: "standardized", message: "Standardised as z-scores: x." }]);
});

test("center subtracts the mean of the values present, and refuses a factor", async () => {
  const data = { x: [1, 3, 8, null], g: ["a", "b", "a", "b"] };
  const table = prepare(data, { center: ["X"] });
  expect(cells(table, "x")).toEqual([-3, -1, 4, null]);
  expect(noteCodes(table, "x")).toEqual(["centered"]);
  expect(await refusal(() => prepare(data, { center: ["g"] }))).toMatch(/g is a factor/);
});

test("in a list of missing codes, a column's name holds until the next", () => {
  expect(parseMissingCodes("-1, <=5,age=98,99,")).toEqual(["-1", "<=5", "age=98", "age=99"]);
});

test("a reference level comes first, and makes a factor of numbers", async () => {
  const data = { smoker: ["yes", "no", "former"], dose: [0, 5, 10], ill: [true, false, true] };
  const table = prepare(data, { reference: { smoker: "No", dose: 5, ill: true } });
  expect(levels(table, "smoker")).toEqual(["no", "former", "yes"]);
  expect(levels(table, "dose")).toEqual(["5", "0", "10"]);
  expect(levels(table, "ill")).toEqual(["TRUE", "FALSE"]);
  expect(table.column("dose").kind).toBe("factor");
  expect(await refusal(() => prepare(data, { reference: { smoker: "never" } }))).toMatch(/^unknown-level.*"former"/);
});

test("numeric turns truth values into 0 and 1, and refuses words", async () => {
  expect(cells(prepare({ x: [true, false, null] }, { numeric: ["x"] }), "x")).toEqual([1, 0, null]);
  expect(await refusal(() => prepare({ x: ["a"] }, { numeric: ["x"] }))).toMatch(/^not-a-number/);
});

test("options that cannot hold are refused", async () => {
  const refused = (options) => refusal(() => prepare({ x: [1, Infinity], y: [1, 2], y_within: [0, 0] }, options));
  expect(await refused({ factor: ["z"] })).toMatch(/^unknown-column/);
  expect(await refused({ factor: ["x"], numeric: ["X"] })).toMatch(/^invalid-option/);
  expect(await refused({ degroup: ["x"] })).toMatch(/such as ses:school/);
  expect(await refused({ degroup: ["x:y"] })).toMatch(/infinite in row 2/);
  expect(await refused({ degroup: ["y:x"] })).toMatch(/would add y_within/);
});

test("a file keeps the columns that the options need", async () => {
  const options = { columns: ["x_within"], where: "keep == 1", degroup: ["x:g"] };
  expect(numbers(await readTable("x,g,keep\n1,a,1\n3,a,1\n9,a,0\n", options), "x_within")).toEqual([-1, 1]);
});

describe("what looks like a slip is pointed out", () => {
  const codesFor = (x, options) => noteCodes(prepare({ x }, options), "x");

  test.each([
    [[20, 35, 999, 61]],
    [[350, 1200, -99, 800]],
    [[1, 5, 3, -9]],
    [[1, 5, 3, -1]],
    [[-1.2, 0.4, -99, 2]],
    [[1, 5, 99, 3]],
  ])("a missing code in %j", (x) => expect(codesFor(x)).toEqual(["likely-missing-code"]));

  test.each([[[350, 999, 1200, 800]], [[40, 99, 72, 95]], [[-1, 1, 1, -1]], [[-1, 0, 1, 2]], [[-9, -4, 3, 8]]])(
    "none in %j",
    (x) => expect(codesFor(x)).toEqual([]),
  );

  test("a missing code behind z-scores or cluster means, until it is declared", () => {
    const data = { x: [20, 35, 999, 61], g: [1, 1, 2, 2] };
    expect(noteCodes(prepare(data, { standardize: true }), "x")).toContain("likely-missing-code");
    expect(notesOn(prepare(data, { degroup: ["x:g"] }), "x_within")[0].message).toMatch(/x is 999 in row 3/);
    expect(noteCodes(prepare(prepare(data), { missing: [999] }), "x")).toEqual([]);
  });

  test("levels that differ only by case or spelling", () => {
    expect(notesOn(prepare({ x: ["male", "female", "Male"] }), "x")[0].message).toMatch(/letter case.*"Male" in row 3/);
    for (const x of [
      ["yes", "yes."],
      ["no", "ｎｏ"],
      ["01", "1"],
    ])
      expect(codesFor(x)).toEqual(["similar-levels"]);
    expect(codesFor(["1.10", "1.1"])).toEqual([]);
    expect(codesFor(["1.10", "1.1"], { factor: ["x"] })).toEqual(["similar-levels"]);
  });

  test("identifiers that were rounded before they came", () => {
    expect(codesFor(["1.23457E+18", "1.23458E+18"])).toEqual(["rounded-identifiers"]);
    expect(codesFor(["1234567890123456789", "1234567890123456788"])).toEqual([]);
  });

  test("a totals row, by its word in any column or by its sum", async () => {
    const rows = "who,x\na,3\nb,4\nc,5\nd,6\n";
    const codes = async (text, options) => noteCodes(await readTable(text, { columns: ["x"], ...options }), "x");
    expect(await codes(`${rows}Mean,4.5\n`)).toEqual(["likely-totals-row"]);
    expect(await codes(`${rows},18\n`)).toEqual(["likely-totals-row"]);
    expect(await codes(`${rows}Total,18\n`, { where: "who != 'Total'" })).toEqual(["rows-filtered"]);
    expect(await codes(`${rows}total,2\ntotal,4\n`)).toEqual([]);
  });
});
