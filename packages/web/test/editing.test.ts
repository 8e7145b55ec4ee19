import { formulaColumns, planStudy } from "@ockham/compare";
import { describe, expect, test } from "vitest";
import { accept, complete } from "../src/controls/completion.ts";
import { PIECES } from "../src/controls/formula-pieces.ts";
import { looksLikeCells, namedApart } from "../src/data/files.ts";
import { modelsOf } from "../src/views/bayes/chains.ts";
import { layOut } from "../src/views/compare/nesting-layout.ts";
import { withField, withModels, withPreparation, withSolving } from "../src/views/simulate/study-edits.ts";
import { contentOf, studyFields } from "../src/views/simulate/study-fields.ts";
import { TEMPLATES } from "../src/views/simulate/templates.ts";

describe("completion", () => {
  const columns = ["mean ses", "ses", "sector", "x2", "Größe"];
  /** The caret stands at the ¦. */
  const at = (text) => complete(text.replace("¦", ""), text.indexOf("¦"), columns);

  test.each([
    ["y ~ se¦", ["ses", "sector", "mean ses"]],
    ["y ~ log(GRÖ¦)", ["Größe"]],
    ["y ~ `mean s¦", ["mean ses"]],
    ["y ~ ses¦", undefined],
    ["y ~ se ¦", undefined],
    ["y ~ poly(x, 2¦", undefined],
    ["y ~ `mean ses`¦", undefined],
  ])("%s", (text, names) => {
    expect(at(text)?.names).toEqual(names);
  });

  test("replaces the whole word, and quotes a name that needs it", () => {
    expect(accept("y ~ mexx + z", at("y ~ me¦xx + z"), "mean ses")).toEqual({ text: "y ~ `mean ses` + z", caret: 14 });
    expect(accept("y ~ `me`", at("y ~ `me¦`"), "mean ses").text).toBe("y ~ `mean ses`");
  });
});

/** Each model is a string of one-letter terms. */
const layOutTerms = (terms) =>
  layOut(terms.map((small) => terms.map((large) => [...small].every((t) => large.includes(t)))));

test("the diagram merges equivalent models, and leaves out arrows that follow from others", () => {
  const { nodes, edges } = layOutTerms(["ab", "", "a", "b", "ba"]);
  expect(nodes).toEqual([
    { models: [0, 4], column: 2, row: 0 },
    { models: [1], column: 0, row: 0 },
    { models: [2], column: 1, row: 0 },
    { models: [3], column: 1, row: 1 },
  ]);
  expect(edges.map(({ smaller, larger }) => `${smaller}<${larger}`).sort()).toEqual(["1<2", "1<3", "2<0", "3<0"]);
});

test("an arrow that passes a column has a row of its own there", () => {
  expect(layOutTerms(["a", "ab", "abc", "c"]).edges).toContainEqual({
    smaller: 3,
    larger: 2,
    via: [{ column: 1, row: 1 }],
  });
});

describe("the study form", () => {
  const { study } = TEMPLATES[0];
  const fields = (text) => studyFields(text).groups.flatMap(([, group]) => group);
  const field = (label) => fields(study).find((other) => other.label === label);

  test.each(TEMPLATES)("starts from a valid study: $title", async (template) => {
    expect((await planStudy(template.study)).conditions.length).toBeGreaterThan(4);
  });

  test("changes one field, and keeps comments", () => {
    const changed = withField(`# mine\n${study}`, field("Residual SD"), "2.5");
    expect(changed).toContain("# mine");
    expect(fields(changed)).toEqual(
      fields(study).map((old) => (old.label === "Residual SD" ? { ...old, text: "2.5" } : old)),
    );
  });

  test("shows a varied field only as its list", () => {
    expect(fields(study).filter(({ label }) => label === "Coefficient: x")).toMatchObject([{ kind: "list" }]);
    expect(withField(study, field("Coefficient: x"), "0, .5,")).toContain("truth.fixed.x: [0, 0.5]");
  });

  test.each([
    ["0,3; 0,5", [0.3, 0.5]],
    ["0, 0,3", [0, 0.3]],
    ["10,20,30", [10, 20, 30]],
    ["0,0.3", [0, 0.3]],
    ["0 0.3", [0, 0.3]],
    ["0,3", ["0,3"]],
  ])("reads the list %s", (text, values) => {
    expect(contentOf(withField(study, field("Coefficient: x"), text)).vary["truth.fixed.x"]).toEqual(values);
  });

  test.each([
    ["0,3", 0.3],
    ["-0,125", -0.125],
    ["12,5", 12.5],
    ["1,000", "1,000"],
  ])("reads the value %s", (text, value) => {
    expect(contentOf(withField(study, field("Residual SD"), text)).truth.sigma).toBe(value);
  });

  test("adds and removes models, with their families", () => {
    const two = "models: [y ~ 1, y ~ x]\nfamily: [poisson, negative-binomial]\n";
    expect(contentOf(withModels(withModels(two), 0))).toEqual({
      models: ["y ~ x", "y ~ x"],
      family: ["negative-binomial", "negative-binomial"],
    });
  });

  test("no longer varies the field that it solves for", () => {
    const { vary, solve } = contentOf(withSolving(TEMPLATES[1].study, "design.units.school"));
    expect([Object.keys(vary), solve]).toEqual([["truth.fixed.treated"], { field: "design.units.school", power: 0.8 }]);
  });

  test("takes the Data view's options, unless the study has its own", () => {
    const prepared = withPreparation("prepare: { where: x > 0 }", {
      where: "x > 1",
      missing: ["9"],
      factor: undefined,
    });
    expect(contentOf(prepared).prepare).toEqual({ where: "x > 0", missing: ["9"] });
  });

  test.each(["a: [", "7", "a: *b", "[".repeat(20_000)])("has no fields for what is no study (%#)", (text) => {
    expect(fields(text)).toEqual([]);
  });
});

test("numbered files are chains only on request", () => {
  const files = ["a-10.csv", "b_chain1.csv", "a-2.csv"].map((name) => new File([], name));
  const names = (chains) => modelsOf(files, chains).map((model) => model.map(({ name }) => name).join());
  expect(names(true)).toEqual(["a-2.csv,a-10.csv", "b_chain1.csv"]);
  expect(names(false)).toHaveLength(3);
});

test("files of one name are named apart, and a chain keeps its number", () => {
  const first = new File([], "fit-1.csv");
  const second = namedApart(first, [first]);
  expect([second.name, namedApart(first, [first, second]).name]).toEqual(["(2) fit-1.csv", "(3) fit-1.csv"]);
});

test.each([
  ["a\tb\n1\t2\n", true],
  ["a;b\n-1,5;2\n", true],
  ["score\n1\n2\n", true],
  ["y ~ a +\n  b", false],
  ["a + b\n+ (1 | g)", false],
  ["age > 3 and\nsex == 'f'", false],
  ["models:\n  - y ~ 1", false],
  ["a\tb", false],
])("pasted text is told from cells: %j", (text, cells) => {
  expect(looksLikeCells(text)).toBe(cells);
});

describe("the help with formulas", () => {
  const add = (title, formula, ...names) => PIECES.find((piece) => piece.title.includes(title)).add(formula, names);

  test.each(PIECES)("writes a formula that parses: $title", (piece) => {
    const names = ["`a b`", "g"].slice(0, piece.asks.length);
    expect(formulaColumns(piece.add("y ~ 1", names)).sort()).toEqual([...["a b", "g"].slice(0, names.length), "y"]);
  });

  test("puts a term before the parts, a slope in its clusters' term, and a part in the place of its rival", () => {
    expect(add("A predictor", "y ~ x; zero ~ 1", "z")).toBe("y ~ x + z; zero ~ 1");
    expect(add("slope", "y ~ x + (1 | h) + (1 | g)", "x", "g")).toBe("y ~ x + (1 | h) + (1 + x | g)");
    expect(add("hurdle", "y ~ x; zero ~ 1")).toBe("y ~ x; hurdle ~ 1");
  });
});
