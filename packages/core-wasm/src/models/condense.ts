/**
 * A regression depends on its rows only through the cross-products of [X y], and the few rows of their Cholesky factor
 * have the same ones. Those are summed a piece at a time, so a long regression is read once and never copied whole.
 */
import { withModels } from "../binaries/models.ts";
import type { ColumnBlock } from "../matrices.ts";
import { blockProducts } from "./columns.ts";
import { cholesky } from "./dense.ts";
import { LinearHandle, withLinearModel } from "./linear-model.ts";
import type { ModelInput } from "./mixed-model.ts";

/** A piece of this many rows stays in cache. It is a whole number of the kernel's own chunks. */
const PIECE = 2016;
/** With fewer rows the whole matrix stays in cache, and with more columns the products outweigh the copies. */
const LEAST_ROWS = 16 * PIECE;
const MOST_COLUMNS = 64;
/** Where less of a column's sum of squares is new, the kernel goes back to the rows for the digits that are lost. */
const WEAK = 1e-3;

/** A regression on condensed rows, whose likelihood counts the rows that they stand for. */
class CondensedHandle extends LinearHandle {
  rows = 0;
  reml = false;

  override residualVariance(): number {
    return this.parts().penalizedRss / this.degrees();
  }

  override deviance(): number {
    const logDet = this.reml ? this.parts().logDetFixed : 0;
    return logDet + this.degrees() * (1 + Math.log(2 * Math.PI * this.residualVariance()));
  }

  private degrees(): number {
    return this.rows - (this.reml ? this.columns().length : 0);
  }
}

/** As `withLinearModel`, for `work` that searches and reads the estimates, and needs nothing that goes by row. */
export const withLinearEstimates: typeof withLinearModel = (input, reml, work) => {
  const short = condensed(input);
  if (!short) return withLinearModel(input, reml, work);
  return withModels((heap) => {
    const model = Object.assign(new CondensedHandle(heap, short, reml), { rows: input.n, reml });
    return work(model, !model.setOutcome(short.outcome, null));
  });
};

/** Rows that give the same least-squares fit as `input`; null unless it is a long, plain, well-conditioned regression. */
function condensed(input: ModelInput): ModelInput | null {
  const { n, fixed, outcome } = input;
  const size = fixed.names.length + 1;
  if (n < LEAST_ROWS || size > MOST_COLUMNS) return null;
  if (input.random.length > 0 || input.residual || input.weights || input.offset) return null;
  const blocks = [...fixed.blocks, { values: outcome, column: size - 1 }];
  const products = new Float64Array(size * size);
  for (let top = 0; top < n; top += PIECE) {
    const end = Math.min(n, top + PIECE);
    const piece = blockProducts(rowRange(blocks, top, end), end - top, size);
    for (let at = 0; at < piece.length; at++) products[at] += piece[at];
    // The first piece mostly foretells a failure, and spares the rest of the pass.
    if (top === 0 && !strongFactor(products, size)) return null;
  }
  const factor = strongFactor(products, size);
  if (!factor) return null;
  const columnAt = (column: number) => factor.subarray(column * size, (column + 1) * size);
  const short = fixed.names.map((_, column) => ({ values: columnAt(column), column }));
  return { ...input, n: size, outcome: columnAt(size - 1), fixed: { names: fixed.names, blocks: short } };
}

function rowRange(blocks: ColumnBlock[], top: number, end: number): ColumnBlock[] {
  return blocks.map(({ values, column }) => ({
    values: values?.subarray(top, end) ?? null,
    column: typeof column === "number" ? column : column.subarray(top, end),
  }));
}

/** The Cholesky factor, if no column is nearly a combination of those before it. */
function strongFactor(products: Float64Array, size: number): Float64Array | null {
  const factor = cholesky(products);
  for (let at = 0; factor && at < factor.length; at += size + 1) {
    if (!(factor[at] ** 2 > WEAK * products[at])) return null;
  }
  return factor;
}
