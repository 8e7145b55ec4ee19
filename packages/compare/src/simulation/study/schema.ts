/** The fields of a study file. docs/study.schema.json is made from this. */
import * as z from "zod";
import type { Data } from "../../table/table.ts";

/** The newest form of study file that this release reads. */
export const STUDY_VERSION = 1;

// Zod would otherwise try eval, which a page's content security policy reports.
z.config({ jitless: true });

const count = z.int().min(1);
const sd = z.number().min(0);
const correlation = z.number().min(-1).max(1);
const level = z.number().gt(0).lt(1);
const name = z.string().min(1);
const names = z.array(name);
const family = z.enum(["gaussian", "binomial", "poisson", "negative-binomial"]);
const redraw = z.boolean().describe("Whether it is drawn anew in each replicate.");

const data = z.union([
  name.describe("A data file, relative to the study file."),
  z.custom<Data>((value) => typeof value === "object" && value !== null).meta({ type: ["object", "array"] }),
]);

const dataOptions = z
  .strictObject({
    header: z.boolean(),
    sheet: z.union([name, count]),
    encoding: name,
    missing: z.array(z.union([z.string(), z.number()])),
    where: name,
    degroup: names,
    factor: names,
    numeric: names,
    reference: z.record(name, z.union([z.string(), z.number(), z.boolean()])),
  })
  .partial();

const unitCount = z.union([
  count,
  z.array(count).min(1).describe("One size for each parent in turn, recycled."),
  z.strictObject({ min: count, max: count }).describe("Sizes drawn once, uniformly."),
]);

const unit = z.union([
  count,
  z.strictObject({ count: unitCount, in: name.optional().describe("The earlier unit that this one is nested in.") }),
]);

const levels = z.union([z.array(z.number()).min(2), z.array(name).min(2)]);

const factor = z.union([
  levels,
  z.strictObject({
    levels: levels.describe("Numbers give a number column. Words give a factor, whose reference is the first."),
    between: name.optional().describe("The unit that has one level throughout."),
    counterbalanced: names.min(2).optional().describe("The units over which the levels rotate, as in a Latin square."),
  }),
]);

const drawn = {
  per: name.optional().describe("The unit that has one value throughout."),
  redraw: redraw.default(false),
};

const covariate = z.discriminatedUnion("distribution", [
  z.strictObject({
    distribution: z.literal("normal"),
    mean: z.number().default(0),
    sd: z.number().positive().default(1),
    ...drawn,
  }),
  z.strictObject({ distribution: z.literal("binary"), probability: level.default(0.5), ...drawn }),
]);

const share = z.number().min(0).lt(1);

const design = z.strictObject({
  data: data.optional().describe("Existing rows, in place of units."),
  units: z.record(name, unit).optional().describe("Units are crossed, unless one is in another."),
  factors: z.record(name, factor).default({}).describe("A factor is within every unit unless it says otherwise."),
  repeats: count.default(1).describe("The rows in each cell of the units and the factors within them."),
  covariates: z.record(name, covariate).default({}),
  missing: z
    .union([share, z.strictObject({ share, redraw: redraw.default(true) })])
    .default(0)
    .describe("The probability that a row is lost."),
});

const randomTerm = z.strictObject({
  sd: z
    .union([sd, z.array(sd.nullable())])
    .optional()
    .describe("One for each of the term's effects."),
  correlation: z
    .union([correlation, z.array(z.array(correlation))])
    .optional()
    .describe("A matrix, or one number for every pair. The default is 0."),
});

const errors = z.discriminatedUnion("distribution", [
  z.strictObject({ distribution: z.literal("normal") }),
  z.strictObject({ distribution: z.literal("t"), df: z.number().gt(2) }),
  z.strictObject({ distribution: z.literal("skewed"), skewness: z.number().min(-20).max(20) }),
]);

const truth = z.strictObject({
  formula: name,
  family: family.optional().describe("The default is the family of the last model."),
  pilot: data.optional().describe("Data to fit the formula to. The fit supplies every value that is not given here."),
  fixed: z.record(name, z.number()).default({}).describe("A value for each coefficient, by name."),
  random: z.array(randomTerm.nullable()).default([]).describe("One for each random term, in the formula's order."),
  sigma: z.number().positive().optional().describe("The residual SD of a Gaussian outcome."),
  theta: z.number().positive().optional().describe("A negative-binomial outcome has the variance μ + μ²/theta."),
  errors: errors.default({ distribution: "normal" }).describe("The residuals' shape. Their SD is always sigma."),
});

const values = z.array(z.unknown()).min(1);

/** What a study fixes for all of its conditions. */
export const frameSchema = z.looseObject({
  $schema: z.string().optional(),
  version: count.default(STUDY_VERSION).describe("The form of this file."),
  title: z.string().optional(),
  vary: z
    .record(name, z.union([values, z.record(name, values)]))
    .default({})
    .describe("Fields and their values, in every combination. Fields grouped under one name move together."),
});

/** One condition: a study with its varied fields filled in. */
export const settingsSchema = z.strictObject({
  seed: z.int().default(1),
  replicates: count.max(2_000_000_000).default(1000),
  design: design.prefault({}),
  truth,
  prepare: dataOptions.default({}).describe("The data options for design.data and truth.pilot."),
  models: z.array(name).min(1).max(50).describe("The candidates. Each successive pair is tested."),
  family: z
    .union([family, z.array(family)])
    .default("gaussian")
    .describe("One for all models, or one a model."),
  weights: name.optional().describe("The column of precision weights, or of binomial trials."),
  trials: count.optional().describe("The number of binomial trials in every row."),
  quadrature: count.default(1).describe("Gauss-Hermite nodes for generalised models with one random effect."),
  reml: z.boolean().default(false),
  alpha: level.default(0.05),
  effect: name.optional().describe("A fixed term, tested in each model by the LRT that drops it."),
  satterthwaite: z.boolean().default(false).describe("Whether fixed effects are also tested by Satterthwaite's F."),
  selection: z
    .strictObject({
      alpha: level.optional().describe("The default is the study's alpha."),
      test: z.enum(["boundary", "chisq"]).default("boundary").describe("The reference for a variance's test."),
    })
    .prefault({})
    .describe("The rule of forward and backward selection."),
});

/** A whole study file. */
export const studySchema = z
  .strictObject({ ...frameSchema.shape, ...settingsSchema.shape })
  .meta({ title: "An Ockham simulation study" });

/** A simulation study, as docs/simulation.md describes it. */
export type Study = z.input<typeof studySchema>;
export type Settings = z.output<typeof settingsSchema>;
export type DesignSettings = Settings["design"];
