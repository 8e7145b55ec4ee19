// Small synthetic models of every random structure, and the same models written out as n × n matrices.
import { apply, dot, draws, invert, table, times, transpose } from "./plain.ts";

export function clusters(labels) {
  const known = new Map();
  const codes = Int32Array.from(labels, (label) => known.get(label) ?? known.set(label, known.size).size - 1);
  return { codes, count: known.size };
}

/** Each takes the groupings and covariates, and gives terms as [groups, columns, correlated]. */
export const STRUCTURES = {
  none: () => [],
  intercept: ({ a }) => [[a, [null]]],
  slope: ({ a, x }) => [[a, [null, x]]],
  "three slopes": ({ a, x, z, w }) => [[a, [null, x, z, w]]],
  uncorrelated: ({ a, x, z }) => [[a, [null, x, z], false]],
  "two terms on one factor": ({ a, x, z }) => [
    [a, [null, x]],
    [a, [z]],
  ],
  "three nested levels": ({ a, ab, abc, x }) => [
    [a, [null, x]],
    [abc, [null]],
    [ab, [null, x]],
  ],
  crossed: ({ a, b, x }) => [
    [a, [null, x]],
    [b, [null, x]],
  ],
  "many effects, one row a cell": ({ subject, item, b, x, z, w }) => [
    [subject, [null, x, z]],
    [item, [null, x, w], false],
    [b, [null]],
  ],
  "sparsely crossed": ({ many, others, b, x }) => [
    [many, [null]],
    [others, [null]],
    [b, [null, x, x.map((v) => v * v)]],
  ],
  "nested and crossed": ({ a, ab, abc, others, x }) => [
    [abc, [null]],
    [ab, [x]],
    [a, [null, x]],
    [others, [null]],
  ],
  "crossed within a parent": ({ many, manyB, manyC }) => [
    [many, [null]],
    [manyB, [null]],
    [manyC, [null]],
  ],
};

/** Beside those above, which many tests loop over. */
const FURTHER_STRUCTURES = {
  "nested intercepts": ({ a, abc }) => [
    [a, [null]],
    [abc, [null]],
  ],
};

export function syntheticModel(structure, seed, n = 90) {
  const { normal, uniform, below } = draws(seed);
  const column = (at) => Float64Array.from({ length: n }, (_, i) => at(i));
  const pick = (count) => Array.from({ length: n }, () => below(count));
  const [a, b, c, many] = [pick(5), pick(3), pick(2), pick(24)];
  if (seed % 3 === 0) a.sort();
  const join = (...parts) => clusters(a.map((_, i) => parts.map((part) => part[i]).join()));
  const values = { x: column(() => 1 + normal()), z: column(normal), w: column(normal) };
  const groups = {
    a: join(a),
    b: join(b),
    ab: join(a, b),
    abc: join(a, b, c),
    subject: join(a.map((_, i) => Math.floor(i / 6))),
    item: join(a.map((_, i) => i % 7)),
    many: join(many),
    others: join(pick(19)),
  };
  const terms = (STRUCTURES[structure] ?? FURTHER_STRUCTURES[structure])({
    ...values,
    ...groups,
    manyB: join(many, b),
    manyC: join(many, c),
  });
  const random = terms.map(([group, columns, correlated = true]) => ({ group, columns, correlated }));
  const blocks = [
    { values: null, column: 0 },
    { values: values.x, column: 1 },
  ];
  if (seed % 2)
    blocks.push({ values: values.z, column: Int32Array.from({ length: n }, (_, i) => (i % 7 ? 1 + (i % 7) : -1)) });
  const outcome = column((i) => 5 + values.x[i] + normal());
  for (const { group, columns } of random) {
    for (const z of columns) {
      const effects = Array.from({ length: group.count }, normal);
      for (let i = 0; i < n; i++) outcome[i] += 0.6 * effects[group.codes[i]] * (z?.[i] ?? 1);
    }
  }
  const names = Array.from({ length: seed % 2 ? 8 : 2 }, (_, j) => `x${j}`);
  const weights = seed % 4 < 2 ? null : column(() => 0.3 + 3 * uniform());
  return { n, outcome, weights, offset: null, fixed: { names, blocks }, random };
}

/** Random covariance matrices, one a term, each of the given rank at most. */
export function someCovariances({ random }, seed, rank = Infinity) {
  const { normal } = draws(seed);
  return random.map(({ columns, correlated }) => {
    const size = columns.length;
    const root = table(size, size, (i, j) =>
      j < rank && (correlated || i === j) ? 0.3 * normal() + 0.6 * (i === j) : 0,
    );
    return times(root, transpose(root));
  });
}

export function unwhitened(handle, whitened) {
  return whitened.map((sigma, t) => {
    const entries = handle.termTransform(t);
    const transform = table(sigma.length, sigma.length, (i, j) => entries[i * sigma.length + j]);
    return times(times(transform, sigma), transpose(transform));
  });
}

export function denseFixed({ n, fixed }) {
  const x = table(n, fixed.names.length, () => 0);
  for (const { values, column } of fixed.blocks) {
    for (let i = 0; i < n; i++) {
      const j = typeof column === "number" ? column : column[i];
      if (j >= 0) x[i][j] = values?.[i] ?? 1;
    }
  }
  return x;
}

/** The multivariate normal formula, for covariances of the terms' columns as given. */
export function denseFit(model, covariances, reml) {
  const { n, outcome, weights, random } = model;
  const rowOf = (term, i) => term.columns.map((z) => z?.[i] ?? 1);
  const v = table(n, n, (i, j) => (i === j ? 1 / (weights?.[i] ?? 1) : 0));
  random.forEach((term, t) => {
    for (let i = 0; i < n; i++) {
      const spread = apply(covariances[t], rowOf(term, i));
      for (let j = 0; j < n; j++)
        if (term.group.codes[i] === term.group.codes[j]) v[i][j] += dot(spread, rowOf(term, j));
    }
  });
  const { inverse, logDet } = invert(v);
  const x = denseFixed(model);
  const weighted = times(transpose(x), inverse);
  const fixed = invert(times(weighted, x));
  const beta = apply(fixed.inverse, apply(weighted, outcome));
  const residual = apply(x, beta).map((mean, i) => outcome[i] - mean);
  const solved = apply(inverse, residual);
  const nu = n - (reml ? beta.length : 0);
  const deviance = logDet + (reml ? fixed.logDet : 0) + nu * (1 + Math.log((2 * Math.PI * dot(residual, solved)) / nu));
  const effects = () =>
    random.map((term, t) => {
      const pairs = covariances[t].flatMap((row, j) =>
        Array.from({ length: term.group.count }, (_, level) => {
          const link = solved.map((_, i) => (term.group.codes[i] === level ? dot(row, rowOf(term, i)) : 0));
          return [dot(link, solved), row[j] - dot(link, apply(inverse, link))];
        }),
      );
      return { modes: pairs.map((pair) => pair[0]), variances: pairs.map((pair) => pair[1]) };
    });
  return { deviance, beta, covariance: fixed.inverse.flat(), effects };
}
