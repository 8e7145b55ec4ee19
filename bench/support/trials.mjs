// Seeded synthetic trials with repeated visits and dropout, and single long series.
import { column, draws, rounded } from "./synthetic.mjs";

/**
 * Patients in two arms, with a baseline. Their errors are a lasting level plus an AR(1) series, and spread out over the
 * visits. After each visit a patient leaves with about the chance `dropout`, and more readily after a low outcome.
 */
export function trialData(patients, visits, { dropout = 0.08, rho = 0.6, level = 0.7, seed = 1 } = {}) {
  const { normal, uniform } = draws(seed);
  const data = { y: [], base: [], arm: [], visit: [], id: [] };
  for (let id = 1; id <= patients; id++) {
    const [base, own, treated] = [rounded(normal()), level * normal(), id % 2 === 0];
    for (let visit = 1, series = normal(); visit <= visits; visit++) {
      const error = (own + series) * (1 + (0.8 * visit) / visits);
      const row = { y: rounded(0.5 * base + (treated * visit) / visits + error), base, id };
      for (const [name, value] of Object.entries(row)) data[name].push(value);
      data.arm.push(treated ? "drug" : "control");
      data.visit.push(`V${String(visit).padStart(2, "0")}`);
      if (uniform() < (2 * dropout) / (1 + Math.exp(error))) break;
      series = rho * series + Math.sqrt(1 - rho * rho) * normal();
    }
  }
  return { ...data, y: Float64Array.from(data.y), base: Float64Array.from(data.base), id: Float64Array.from(data.id) };
}

/** Series of AR(1) errors about a level of their own. With `uneven`, the gaps between times vary from 0.5 to 1.5. */
export function seriesData(count, length, { uneven = false, seed = 1 } = {}) {
  const { normal, uniform } = draws(seed);
  const n = count * length;
  const data = { id: column(n, (row) => 1 + Math.floor(row / length)), x: column(n, () => rounded(normal())) };
  let [now, level, error] = [0, 0, 0];
  data.time = new Float64Array(n);
  data.y = column(n, (row) => {
    if (row % length === 0) [now, level, error] = [0, 0.8 * normal(), normal()];
    const gap = uneven ? rounded(0.5 + uniform()) : 1;
    now += gap;
    error = 0.5 ** gap * error + Math.sqrt(1 - 0.25 ** gap) * normal();
    data.time[row] = now;
    return rounded(0.3 * data.x[row] + level + error);
  });
  return data;
}
