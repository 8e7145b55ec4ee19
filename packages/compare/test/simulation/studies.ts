import { expect } from "vitest";
import { planStudy, replicateColumns, runStudy, summarizeStudy } from "../../src/index.ts";

/** A small study of a random slope, with some fields replaced. */
export function slopeStudy({ truth, ...rest } = {}) {
  return {
    replicates: 30,
    design: {
      units: { g: 12, person: { in: "g", count: { min: 4, max: 9 } } },
      covariates: { x: { distribution: "normal" } },
    },
    truth: {
      formula: "y ~ x + (x | g)",
      fixed: { "(Intercept)": 5, x: 0.3 },
      random: [{ sd: [0.6, 0.3], correlation: 0.2 }],
      sigma: 1,
      ...truth,
    },
    models: ["y ~ x + (1 | g)", "y ~ x + (x | g)"],
    ...rest,
  };
}

/** Runs a study, and gives its per-replicate rows as objects too. */
export async function runWithRows(study) {
  const plan = await planStudy(study);
  const columns = replicateColumns(plan);
  const rows = [];
  const onReplicates = (numbers) => {
    for (let at = 0; at < numbers.length; at += columns.length) {
      rows.push(Object.fromEntries(columns.map((name, j) => [name, numbers[at + j]])));
    }
  };
  const result = summarizeStudy(plan, [await runStudy(plan, { workers: 1, onReplicates })]);
  return { plan, rows, result };
}

export const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;

/** Holds a rate, or an average, to within four Monte Carlo errors of an exact value. */
export const near = ({ rate, value = rate, mcse }, exact) => expect(Math.abs(value - exact)).toBeLessThan(4 * mcse);

/** A balanced trial with the arms between schools. */
export function trialStudy(schools, { truth, design, ...rest } = {}) {
  return {
    design: {
      units: { school: schools },
      factors: { arm: { levels: [0, 1], between: "school" } },
      repeats: 4,
      ...design,
    },
    truth: {
      formula: "y ~ arm + (1 | school)",
      fixed: { "(Intercept)": 0, arm: 0 },
      random: [{ sd: 3 }],
      sigma: 1,
      ...truth,
    },
    models: ["y ~ arm + (1 | school)"],
    effect: "arm",
    ...rest,
  };
}
