/** The models that the sampler cannot take, or whose posterior would be no distribution. */
import { columnSpan, OckhamError } from "@ockham/core-wasm";
import { constantColumns, requireDeterminedParts } from "../fit/auxiliary.ts";
import { requireOrdinarySize, requireOrdinarySizes } from "../fit/extreme-values.ts";
import { isConstantWithin } from "../formula/clusters.ts";
import type { Design } from "../formula/design.ts";
import { isLinear } from "../formula/family.ts";
import { printParts, printRandomTerm } from "../formula/formula.ts";
import { added, meanOf } from "../sums.ts";
import { counted } from "../wording.ts";
import { matrixOf, type WrittenColumns } from "./basis.ts";

/** Rows times fixed columns, which the sampler holds in full. */
const MOST_CELLS = 50_000_000;

export function requireSampleable(design: Design): void {
  const { parsed, random, fixed, n, formula } = design;
  const tied = random.find(({ specification: { structure = "us", hom } }) => hom || !/^(us|diag)$/.test(structure));
  const [part] = printParts({ ...parsed, zero: null });
  if (tied || part) {
    const cure = tied ? "Write the term with | or ||" : "Leave that part out";
    const found = `${tied ? printRandomTerm(tied.specification) : part} cannot be sampled`;
    throw new OckhamError("cannot-sample", `In ${formula}, ${found}. ${cure}, or estimate the model with fit.`);
  }
  if (n * fixed.names.length > MOST_CELLS) {
    const found = `${counted(n, "row")} by ${counted(fixed.names.length, "fixed column")} are past the sampler's limit of 50 million cells`;
    throw new OckhamError("too-large", `${found}. Write a factor of many levels as (1 | factor), or use fewer rows.`);
  }
  requireOrdinarySize(design.outcomeName, design.outcome, "invalid-outcome");
  requireOrdinarySizes(fixed);
  requireDeterminedParts(design);
}

/** With no residual, the posterior of σ would pile up at zero without bound. */
export function requireResidual(design: Design, kept: WrittenColumns): void {
  const { n, outcome, offset, formula, outcomeName } = design;
  if (design.fixed.names.length > n || (isLinear(design) && kept.names.length === n)) {
    const found = `${formula} has ${counted(design.fixed.names.length, "coefficient")}, and there are only ${counted(n, "row")}`;
    throw new OckhamError(
      "too-many-parameters",
      `${found}. Remove predictors, or check that no identifier is being used as a factor.`,
    );
  }
  if (!isLinear(design)) return;
  const left = offset ? added(outcome, offset, -1) : outcome;
  const constant = design.random.find(({ group, columns }) => columns[0] === null && isConstantWithin(left, group));
  if (constant) {
    const found = `${outcomeName} is constant within each ${constant.group.name}, which leaves no noise to model`;
    throw new OckhamError("invalid-outcome", `${found}. Keep one row for each, and leave the random term out.`);
  }
  const mean = constantColumns(kept) ? meanOf(left) : 0;
  const columns = [...kept.columns, left.map((value) => value - mean)];
  if (columnSpan(matrixOf({ names: [...kept.names, outcomeName], columns }), n).independent.length === columns.length)
    return;
  const found = `The fixed effects of ${formula} fit ${outcomeName} exactly, which leaves no noise to model`;
  throw new OckhamError(
    "invalid-outcome",
    `${found}. Check whether it was computed from the predictors, and remove those.`,
  );
}
