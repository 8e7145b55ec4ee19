// Seeded synthetic data for the benchmarks.

export function draws(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, below: (count) => Math.floor(uniform() * count) };
}

export const column = (n, at) => Float64Array.from({ length: n }, (_, row) => at(row));

export const exponential = ({ uniform }) => -Math.log(uniform());

export function poisson(mean, random) {
  let count = 0;
  for (let time = exponential(random); time < mean; time += exponential(random)) count++;
  return count;
}

/** The same columns with their rows in random order. */
export function shuffled(columns, seed = 3) {
  const { below } = draws(seed);
  const order = Int32Array.from(Object.values(columns)[0], (_, row) => row);
  for (let last = order.length - 1; last > 0; last--) {
    const other = below(last + 1);
    [order[last], order[other]] = [order[other], order[last]];
  }
  const entries = Object.entries(columns).map(([name, values]) => [name, values.map((_, row) => values[order[row]])]);
  return Object.fromEntries(entries);
}

/** Rounded as measurements are, so that a file of them has a usual size. */
export const rounded = (value) => Math.round(value * 1e4) / 1e4;

/** Labels from 1, sorted, for clusters of unequal sizes. */
export function unequalClusters(n, count, { uniform }) {
  return column(n, (row) => (row < count ? row + 1 : 1 + Math.floor(count * uniform() ** 1.3))).sort();
}

/** Adds sd · b[group] · slope to the outcome, for standard normal b. */
export function addEffects(outcome, groups, sd, slope, { normal }) {
  const effects = new Map();
  groups.forEach((group, row) => {
    if (!effects.has(group)) effects.set(group, sd * normal());
    outcome[row] = rounded(outcome[row] + effects.get(group) * (slope?.[row] ?? 1));
  });
}

/** An outcome y, and predictors x1, x2, … that each have a slope of 0.3. */
export function regressionData(n, predictors, random) {
  const data = { y: column(n, () => 10 + random.normal()) };
  for (let j = 1; j <= predictors; j++) {
    const x = column(n, () => rounded(random.normal()));
    data[`x${j}`] = x;
    for (let row = 0; row < n; row++) data.y[row] = rounded(data.y[row] + 0.3 * x[row]);
  }
  return data;
}

/** The same in clusters g, with a random intercept and a random slope of x1. */
export function clusteredData(n, clusters, predictors, seed = 1) {
  const random = draws(seed);
  const data = { ...regressionData(n, predictors, random), g: unequalClusters(n, clusters, random) };
  addEffects(data.y, data.g, 0.5, null, random);
  addEffects(data.y, data.g, 0.25, data.x1, random);
  return data;
}

/** Rows in classes c, in schools b, in districts a, with ten to each on average. Labels are unique at every level. */
export function nestedData(n, seed = 1) {
  const random = draws(seed);
  const data = { ...regressionData(n, 1, random), c: unequalClusters(n, n / 10, random) };
  data.b = data.c.map((label) => Math.ceil(label / 10));
  data.a = data.b.map((label) => Math.ceil(label / 10));
  for (const group of [data.a, data.b, data.c]) addEffects(data.y, group, 0.4, null, random);
  return data;
}

/** Subjects g by items h, with a tenth of the cells missing, and random intercepts and slopes for both. */
export function crossedData(subjects, items, seed = 1) {
  const random = draws(seed);
  const cells = column(subjects * items, (cell) => cell).filter(() => random.uniform() > 0.1);
  const data = regressionData(cells.length, 1, random);
  data.g = cells.map((cell) => 1 + Math.floor(cell / items));
  data.h = cells.map((cell) => 1 + (cell % items));
  for (const group of [data.g, data.h]) {
    addEffects(data.y, group, 0.4, null, random);
    addEffects(data.y, group, 0.2, data.x1, random);
  }
  return data;
}

/** Raters g who each rate a few of many items h, some of which are far more popular than others. */
export function ratingsData(n, raters, items, seed = 1) {
  const random = draws(seed);
  const data = { ...regressionData(n, 1, random), g: unequalClusters(n, raters, random) };
  data.h = column(n, (row) => 1 + (row < items ? row : Math.floor(items * random.uniform() ** 2)));
  addEffects(data.y, data.g, 0.3, null, random);
  addEffects(data.y, data.h, 0.45, null, random);
  return data;
}

/**
 * Pupils over three years, with a new teacher in each. A school has 100 pupils and 15 teachers. The schools stand in a
 * ring, or on a square grid, and each year 5% of pupils move to one that is at most two steps away in each direction.
 */
export function schoolData(schools, { grid = false, seed = 1 } = {}) {
  const random = draws(seed);
  const n = 300 * schools;
  const side = grid ? Math.ceil(Math.sqrt(schools)) : schools;
  const step = (place) => (place + side - 2 + random.below(5)) % side;
  const data = { ...regressionData(n, 1, random), pupil: column(n, (row) => Math.floor(row / 3)) };
  let school = 0;
  data.school = column(n, (row) => {
    if (row % 3 === 0) school = Math.floor(row / 300);
    else if (random.uniform() < 0.05) school = (side * step(Math.floor(school / side)) + step(school % side)) % schools;
    return school;
  });
  data.teacher = data.school.map((place) => 15 * place + random.below(15));
  for (const group of [data.pupil, data.teacher, data.school]) addEffects(data.y, group, 0.5, null, random);
  return data;
}

/** 56 subjects g by 32 items h, with three balanced contrasts and their products as x1 to x7. Few slopes vary. */
export function factorialData(seed = 1) {
  const random = draws(seed);
  const n = 56 * 32;
  const data = { g: column(n, (row) => row >> 5), h: column(n, (row) => row & 31), y: column(n, random.normal) };
  const contrast = (bit) => data.g.map((subject, row) => (((subject + data.h[row]) >> bit) & 1 ? 1 : -1));
  const times = (a, b) => a.map((value, row) => value * b[row]);
  const [a, b, c] = [0, 1, 2].map(contrast);
  for (const [j, x] of [a, b, c, times(a, b), times(a, c), times(b, c), times(times(a, b), c)].entries()) {
    data[`x${j + 1}`] = x;
    for (const group of [data.g, data.h]) addEffects(data.y, group, [0.35, 0.12, 0.1, 0.05][j] ?? 0, x, random);
  }
  for (const group of [data.g, data.h]) addEffects(data.y, group, 0.5, null, random);
  return data;
}

export const sumOfPredictors = (count) => Array.from({ length: count }, (_, j) => `x${j + 1}`).join(" + ");
