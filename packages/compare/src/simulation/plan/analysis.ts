/** What is done with each replicate: the fits, where they are recorded, and the tests between them. */
import { type Program, withGeneralizedModel, withLinearModel } from "@ockham/core-wasm";
import { meansWithin } from "../../comparison/fixed-span.ts";
import { type Nesting, nesting, rememberingCovariances } from "../../comparison/nesting.ts";
import type { Design } from "../../formula/design.ts";
import { requireTerm } from "../../formula/formula.ts";
import { type FittedShape, ProgramBuilder, shapeOf } from "../../inference/bootstrap/program.ts";
import type { Designs } from "../design/recipe.ts";
import { FieldError, inField } from "../study/fault.ts";
import type { Settings } from "../study/schema.ts";
import { criticalValue, type Lrt } from "../tally/lrt.ts";

export interface Candidate {
  formula: string;
  parameters: number;
  /** The names of its estimable fixed effects. */
  coefficients: string[];
  /** Whether it is a linear model with no random part, whose t and F tests are exact. */
  plain: boolean;
  /** Where its fit stands in a record. */
  place: number;
  effect: Lrt | null;
}

/** A test between two candidates, which are named by their places among the models. */
export interface Step extends Lrt {
  from: number;
  to: number;
}

/** Plain data, for a worker. */
export interface Analysis {
  program: Program;
  /** The estimable fixed columns of each design. A replicate whose rows leave others has failed. */
  columns: string[][];
  models: Candidate[];
  /** For each successive pair; null where neither model contains the other. */
  tests: (Step | null)[];
  /** From each model to those just above it, with no candidate in between. */
  steps: Step[];
  /** The designs of each Satterthwaite test, and where its p-value stands in a record. */
  satterthwaite: { smaller: number; larger: number; place: number }[];
  alpha: number;
  selection: { alpha: number; test: "boundary" | "chisq" };
}

export function analysisOf({ designs, reduced }: Designs, settings: Settings): Analysis {
  const { reml, alpha, selection } = settings;
  const candidates = designs.slice(0, reduced.length);
  const shapes = designs.map((design, d) =>
    inField(d < reduced.length ? ["models", d] : ["effect"], () => shapeOf(design)),
  );
  for (const [m, design] of candidates.entries()) inField(["models", m], () => requireFittable(design, settings));
  const within = nestingsOf(candidates);
  const builder = new ProgramBuilder(shapes);
  const satterthwaite: Analysis["satterthwaite"] = [];

  const lrt = (smaller: number, larger: number, byReml: boolean, rankLost: number): Lrt => ({
    smaller: builder.placeOf(smaller, byReml),
    larger: builder.placeOf(larger, byReml),
    df: shapes[larger].parameters - shapes[smaller].parameters,
    rankLost,
    plainColumns: isPlain(designs[larger]) ? shapes[larger].coefficients.length : null,
    satterthwaite: null,
  });
  const withSatterthwaite = <Test extends Lrt>(test: Test, smaller: number, larger: number): Test => {
    const { family, random } = designs[larger];
    if (!settings.satterthwaite || family !== "gaussian" || random.length === 0 || test.df < 1) return test;
    const place = builder.reserve();
    satterthwaite.push({ smaller, larger, place });
    return { ...test, satterthwaite: place };
  };

  for (const m of candidates.keys()) builder.add(m, reml, true);
  const models = candidates.map((design, m): Candidate => {
    const model = { ...shapes[m], formula: design.formula, plain: isPlain(design), place: builder.placeOf(m, reml) };
    const without = reduced[m];
    if (without === null) return { ...model, effect: null };
    const df = requireTestable(design, shapes[m], shapes[without]);
    builder.addReduced(without, m, criticalValue(df, alpha));
    builder.link(without, m, false, nesting(designs[without], design) as Nesting);
    return { ...model, effect: withSatterthwaite(lrt(without, m, false, 0), without, m) };
  });
  if (settings.effect !== undefined && reduced.every((without) => without === null)) {
    inField(["effect"], () => requireTerm(candidates[candidates.length - 1].parsed, settings.effect as string));
  }

  const steps: Step[] = [];
  const isBelow = (a: number, b: number) => within[a][b] !== null && shapes[a].parameters < shapes[b].parameters;
  const step = (from: number, to: number): Step => ({
    ...lrt(from, to, reml, within[from][to]?.rankLost ?? 0),
    from,
    to,
  });
  for (const from of candidates.keys()) {
    for (const to of candidates.keys()) {
      const found = within[from][to];
      if (found === null || candidates.some((_, between) => isBelow(from, between) && isBelow(between, to))) continue;
      if (isBelow(from, to)) steps.push(step(from, to));
      builder.link(from, to, reml, found);
      // The fits that test the effect are nested alike, and so serve each other as starts.
      const [without, largerWithout] = [reduced[from], reduced[to]];
      if (without === null || largerWithout === null) continue;
      if (reml) builder.link(from, to, false, found);
      if (meansWithin(designs[without], designs[largerWithout])) builder.link(without, largerWithout, false, found);
    }
  }

  const tests = candidates.slice(1).map((_, m) => {
    const [from, to] = isBelow(m + 1, m) || within[m][m + 1] === null ? [m + 1, m] : [m, m + 1];
    if (within[from][to] === null) return null;
    const sameRandom =
      shapes[to].parameters - shapes[from].parameters ===
      shapes[to].coefficients.length - shapes[from].coefficients.length;
    return sameRandom ? withSatterthwaite(step(from, to), from, to) : step(from, to);
  });
  return {
    program: builder.program(settings.quadrature),
    columns: shapes.map(({ coefficients }) => coefficients),
    models,
    tests,
    steps,
    satterthwaite,
    alpha,
    selection: { alpha: selection.alpha ?? alpha, test: selection.test },
  };
}

function isPlain({ family, random }: Design): boolean {
  return family === "gaussian" && random.length === 0;
}

/** The kernel refuses a model that no outcome could identify, or that is too large, as it builds it. */
function requireFittable(design: Design, { quadrature }: Settings): void {
  if (design.family === "gaussian") withLinearModel(design, false, () => {});
  else withGeneralizedModel(design, { quadrature }, () => {});
}

/** How each model sits in each other one. */
function nestingsOf(designs: Design[]): (Nesting | null)[][] {
  const randomWithin = rememberingCovariances();
  return designs.map((smaller) =>
    designs.map((larger) => (smaller === larger ? null : nesting(smaller, larger, randomWithin))),
  );
}

/** The degrees of freedom of the effect. */
function requireTestable({ formula }: Design, full: FittedShape, reduced: FittedShape): number {
  if (full.parameters > reduced.parameters) return full.parameters - reduced.parameters;
  const message = `In this design the term is constant, or a combination of the other terms of ${formula}, so it has no test.`;
  throw new FieldError(["effect"], message, "not-estimable");
}
