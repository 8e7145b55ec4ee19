/** The per-replicate results: a row for each replicate and model. */

import { criteria } from "../fit/criteria.ts";
import { DEVIANCE, ESTIMATES, ROWS, SINGULAR } from "../inference/bootstrap/program.ts";
import { render } from "../report/render.ts";
import type { Job } from "./job.ts";
import type { StudyPlan } from "./plan/plan.ts";
import { type Lrt, pValue, statistic } from "./tally/lrt.ts";

const COLUMNS = [
  ...["condition", "replicate", "model", "failed", "n", "deviance", "aic", "aicc", "bic", "caic", "singular"],
  ...["chisq", "p", "p_boundary", "p_f", "effect_chisq", "effect_p", "effect_p_f"],
];

/** Every coefficient that some model of some condition has. */
export function coefficientNames({ conditions }: StudyPlan): string[] {
  return [...new Set(conditions.flatMap(({ job }) => job.analysis.models.flatMap(({ coefficients }) => coefficients)))];
}

/** The names of the numbers in each row that `onReplicates` is given. */
export function replicateColumns(plan: StudyPlan): string[] {
  return [...COLUMNS, ...coefficientNames(plan).flatMap((name) => [`estimate:${name}`, `se:${name}`])];
}

/** The rows end to end, with NaN for what does not apply. A test stands in the row of the later model of its pair. */
export function replicateRows(job: Job, names: string[], first: number, records: Float64Array): Float64Array {
  const { models, tests, program } = job.analysis;
  const width = COLUMNS.length + 2 * names.length;
  const places = models.map(({ coefficients }) => coefficients.map((name) => COLUMNS.length + 2 * names.indexOf(name)));
  const rows = new Float64Array((records.length / program.width) * models.length * width).fill(Number.NaN);
  for (let at = 0, start = 0, replicate = first + 1; at < records.length; at += program.width, replicate++) {
    const n = records[at + ROWS];
    const outcomeOf = (test: Lrt | null | undefined) => {
      if (!test) return [null, null, null, null];
      const chisq = statistic(test, records, at);
      const byF = test.satterthwaite === null ? pValue(test, "f", chisq, n) : records[at + test.satterthwaite];
      return [chisq, pValue(test, "chisq", chisq, n), pValue(test, "boundary", chisq, n), byF];
    };
    for (const [m, { place, parameters, effect }] of models.entries()) {
      const row = rows.subarray(start, start + width);
      start += width;
      row.set([job.condition + 1, replicate, m + 1, Number(n === 0)]);
      if (n === 0) continue;
      const fit = records.subarray(at + place);
      const { deviance, aic, aicc, bic, caic } = criteria(fit[DEVIANCE], parameters, n);
      const found = [
        n,
        deviance,
        aic,
        aicc,
        bic,
        caic,
        fit[SINGULAR],
        ...outcomeOf(tests[m - 1]),
        ...outcomeOf(effect).toSpliced(2, 1),
      ];
      row.set(
        found.map((value) => value ?? Number.NaN),
        COLUMNS.indexOf("n"),
      );
      places[m].forEach((column, j, { length }) => {
        row[column] = fit[ESTIMATES + j];
        row[column + 1] = fit[ESTIMATES + length + j];
      });
    }
  }
  return rows;
}

/** The heading of the per-replicate file, and the function that gives some rows' lines. NaN is an empty cell. */
export async function replicateCsv(plan: StudyPlan): Promise<{ header: string; lines(rows: Float64Array): string }> {
  const columns = replicateColumns(plan).map((label) => ({ label }));
  const header = await render({ title: "", blocks: [{ kind: "table", caption: "", columns, rows: [] }] }, "csv");
  const lines = (rows: Float64Array) => {
    let text = "";
    for (let at = 0; at < rows.length; at += columns.length)
      text += `${rows.subarray(at, at + columns.length).join(",")}\n`;
    return text.replaceAll("NaN", "");
  };
  return { header, lines };
}
