import { expect, test } from "vitest";
import { withLinearModel } from "../../src/index.ts";
import { draws } from "./plain.ts";
import { clusters, denseFit, someCovariances, unwhitened } from "./structures.ts";

/** Subjects on a few lists meet each item in one of four conditions. The rows in `lost` are left out. */
function experiment({ subjects, items, lists, lost = [] }) {
  const { normal } = draws(subjects);
  const rows = Array.from({ length: subjects * items }, (_, row) => row).filter((row) => !lost.includes(row));
  const [subject, item] = [rows.map((row) => Math.floor(row / items)), rows.map((row) => row % items)];
  const contrast = (bit) => Float64Array.from(subject, (s, i) => (((s % lists) + item[i]) & bit ? 1 : -1));
  const columns = [null, contrast(1), contrast(2)];
  const random = [subject, item].map((labels) => ({ group: clusters(labels), columns, correlated: true }));
  const fixed = { names: ["one", "a", "b"], blocks: columns.map((values, column) => ({ values, column })) };
  const outcome = Float64Array.from(rows, (_, i) => Math.sin(subject[i]) + Math.cos(2 * item[i]) + normal());
  return { n: rows.length, outcome, weights: null, offset: null, fixed, random };
}

test.each([
  { subjects: 12, items: 8, lists: 4 },
  { subjects: 12, items: 8, lists: 3 },
  { subjects: 13, items: 7, lists: 4, lost: [3, 40] },
])("subjects who share lists give the dense formula's deviance and slope: %j", (design) => {
  const model = experiment(design);
  const [at, direction] = [1, 2].map((seed) => someCovariances(model, seed));
  withLinearModel(model, false, (handle) => {
    const along = (step) =>
      at.map((sigma, t) => sigma.map((row, i) => row.map((v, j) => v + step * direction[t][i][j])));
    const dense = (step) => denseFit(model, unwhitened(handle, along(step)), false).deviance;
    expect(handle.evaluate(at.flat(2))).toBeCloseTo(dense(0), 8);
    const { logDet, penalizedRss } = handle.gradients();
    const precision = model.n / handle.parts().penalizedRss;
    const slope = direction.flat(2).reduce((total, d, i) => total + d * (logDet[i] + precision * penalizedRss[i]), 0);
    expect(slope).toBeCloseTo((dense(1e-5) - dense(-1e-5)) / 2e-5, 4);
  });
});
