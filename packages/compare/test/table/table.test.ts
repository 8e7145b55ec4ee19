import fc from "fast-check";
import { expect, test } from "vitest";
import { describe, describeDocument, toTable } from "../../src/index.ts";
import { asNumbers } from "../../src/table/column.ts";
import { asClusters, asFactor } from "../../src/table/levels.ts";
import { cells, contents, levels, numbers, refusal } from "./helpers.ts";

test("a Float64Array is used as it is, and an unused column is never looked at", () => {
  const y = Float64Array.of(1, 2);
  const table = toTable({ y, junk: [{}, {}, {}] });
  expect(asNumbers(table.column("y"), table)).toBe(y);
});

test("every kind of value that a program holds is read", () => {
  const table = toTable({
    gaps: [null, 1, undefined, Number.NaN],
    integers: Int16Array.of(1, 2, 3, 4),
    big: BigInt64Array.of(1n, 2n, 3n, 4n),
    flag: [true, false, null, true],
    day: [new Date("2024-01-31"), new Date("2024-01-31T10:00:00Z"), new Date(Number.NaN), null],
    spelled: ["1.5", " 2 ", "NA", 3],
  });
  expect(contents(table)).toEqual({
    gaps: [null, 1, null, null],
    integers: [1, 2, 3, 4],
    big: [1, 2, 3, 4],
    flag: ["TRUE", "FALSE", null, "TRUE"],
    day: ["2024-01-31", "2024-01-31T10:00:00.000Z", null, null],
    spelled: [1.5, 2, null, 3],
  });
});

test("row objects may leave keys out, and any key is an ordinary name", () => {
  const rows = JSON.parse('[{"a": 1}, {"__proto__": 5, "a": 2, "constructor": "x"}]');
  const table = toTable(rows);
  expect(table.names.map((name) => cells(table, name))).toEqual([
    [1, 2],
    [null, 5],
    [null, "x"],
  ]);
});

test("data of the wrong shape is refused", async () => {
  expect(await refusal(() => toTable({ a: [1, 2], b: [1] }).column("b"))).toMatch(/b has 1 value, but a has 2/);
  expect(await refusal(() => toTable({ a: [1, {}] }).column("a"))).toMatch(/^invalid-data.*row 2/);
  for (const data of [null, "data.csv", {}, [[1, 2]]])
    expect(await refusal(() => toTable(data))).toMatch(/^invalid-data/);
  expect(await refusal(() => toTable([]))).toMatch(/^empty-data/);
});

test("a name matches in another case only where one column can be meant", async () => {
  const table = toTable({ Score: [1], age: [2], AGE: [3] });
  expect(table.column("score").name).toBe("Score");
  expect(numbers(table, "AGE")).toEqual([3]);
  expect(await refusal(() => table.column("Age"))).toMatch(/^ambiguous-column/);
  expect(await refusal(() => table.column("socre"))).toMatch(/^unknown-column.*Did you mean "Score"/);
  expect(await refusal(() => table.column("height"))).toMatch(/The columns are Score, age, AGE/);
});

test("a stray word is refused as a variable, and is a label for grouping", async () => {
  const table = toTable({ rt: [650, "approx 701", 650] });
  expect(table.column("rt").kind).toBe("number");
  expect(await refusal(() => numbers(table, "rt"))).toMatch(
    /rt has "approx 701" in row 2, and numbers in the other 2 rows/,
  );
  expect([...asClusters(table.column("rt")).codes]).toEqual([0, 1, 0]);
});

test("identifiers that one double would merge stay distinct", () => {
  const count = (id) => asClusters(toTable({ id }).column("id")).count;
  expect(count([2n ** 60n, 2n ** 60n + 1n])).toBe(2);
  expect(count(["1.1", "1.10", "01", "1", "1E2", "100"])).toBe(6);
  expect(count([1, "1", "1.0", 1n])).toBe(1);
});

test("clusters agree with a plain map, on any rows", () => {
  const value = fc.oneof(fc.integer({ min: -3, max: 90 }), fc.constantFrom(0.5, 1e12, null, "a", "b", "07"));
  const property = fc.property(fc.array(fc.tuple(value, fc.boolean()), { minLength: 1, size: "medium" }), (pairs) => {
    const rows = Int32Array.from(pairs.flatMap(([, kept], row) => (kept ? [row] : [])));
    const kept = [...rows].map((row) => pairs[row][0]);
    const distinct = [...new Set(kept.filter((cell) => cell !== null))];
    const clusters = asClusters(toTable({ g: pairs.map(([cell]) => cell) }).column("g"), rows);
    expect([...clusters.codes]).toEqual(kept.map((cell) => distinct.indexOf(cell)));
    expect(clusters.labels()).toEqual(distinct.map(String));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("levels sort as numbers if all are numbers, and only levels with a row count", () => {
  const table = toTable({ dose: [10, 2, 1, 2], mixed: [10, 2, "none", 2] });
  expect(levels(table, "dose")).toEqual(["1", "2", "10"]);
  expect(levels(table, "mixed")).toEqual(["10", "2", "none"]);
  expect(asFactor(table.column("dose"), Int32Array.of(0, 1))).toEqual({
    codes: Int32Array.of(1, 0),
    levels: ["2", "10"],
  });
});

test("words sort by English collation", () => {
  const word = fc.stringMatching(/^[xX][abAB01 é_-]{0,4}[aB1]$/);
  const property = fc.property(fc.uniqueArray(word, { minLength: 1 }), (g) => {
    expect(levels(toTable({ g }), "g")).toEqual(g.toSorted(new Intl.Collator("en").compare));
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test("describe gives each column's type, levels or range, and missing count", () => {
  const result = describe({
    x: [1, 2, 6, null],
    g: ["b", "a", "b", "b"],
    rt: [1, "slow", 2, 3],
    no: [null, "", "NA", "."],
  });
  expect(result.columns).toMatchObject([
    { name: "x", type: "number", missing: 1, min: 1, max: 6, mean: 3, sd: Math.sqrt(7), levels: null },
    { name: "g", type: "factor", missing: 0, levels: ["a", "b"], counts: [1, 3], min: null },
    { name: "rt", type: "mixed", min: 1, max: 3 },
    { name: "no", type: "empty", missing: 4 },
  ]);
  expect(result.notes.map(({ code }) => code)).toEqual(["not-a-number"]);
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  expect(describeDocument(result).blocks[0].rows.slice(0, 2)).toEqual([
    ["x", "number", 1, "1 to 6, mean 3, SD 2.646"],
    ["g", "factor", 0, "2 levels: a (1), b (3)"],
  ]);
});
