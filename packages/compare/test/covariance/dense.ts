import { fullColumns } from "../../src/formula/columns.ts";

/** The outcome's covariance matrix, built from what a fit reports and from the data's own columns. */
export function denseCovariance(model, data, time) {
  const { design, random, residual, sigma } = model;
  const logSd = (row) =>
    residual?.logSd.reduce((sum, { name, estimate }) => {
      const [, column, level] = /^(.*?)(?:\[(.*)\])?$/.exec(name);
      if (name === "(Intercept)") return sum + estimate;
      return sum + estimate * (level === undefined ? data[column][row] : Number(String(data[column][row]) === level));
    }, 0) ?? Math.log(sigma);
  const correlation = (a, b) => {
    if (a === b) return 1;
    if (!residual?.block || data[residual.block][a] !== data[residual.block][b]) return 0;
    const { structure, correlations } = residual;
    const [lag, [first]] = [Math.abs(time[a] - time[b]), correlations];
    const pair = String([time[a], time[b]].sort());
    if (structure === "us") return correlations.find(({ times }) => String(times) === pair).estimate;
    if (structure === "toep") return correlations.find((own) => own.lag === lag).estimate;
    return structure === "cs" ? first.estimate : first.estimate ** (lag / first.lag);
  };
  const rows = [...design.outcome.keys()];
  const sds = rows.map((row) => Math.exp(logSd(row)) / Math.sqrt(design.weights?.[row] ?? 1));
  return rows.map((a) =>
    rows.map((b) => {
      let total = sds[a] * sds[b] * correlation(a, b);
      for (const [t, { group, columns }] of design.random.entries()) {
        if (group.codes[a] !== group.codes[b]) continue;
        for (const [i, left] of columns.entries())
          for (const [j, right] of columns.entries())
            total +=
              (left?.[a] ?? 1) * (right?.[b] ?? 1) * random[t].sd[i] * random[t].sd[j] * random[t].correlation[i][j];
      }
      return total;
    }),
  );
}

/** −2 log L at the best β, by Gaussian elimination of V, and then X, from [V X y; Xᵀ 0 0; yᵀ 0 0]. */
export function denseDeviance({ design, n, reml, columns }, covariance) {
  const all = fullColumns(design.fixed, n);
  const border = [...columns.map((column) => all[column] ?? new Float64Array(n).fill(1)), design.outcome];
  const matrix = [
    ...covariance.map((row, i) => [...row, ...border.map((column) => column[i])]),
    ...border.map((column) => [...column, ...border.map(() => 0)]),
  ];
  let deviance = (n - (reml ? columns.length : 0)) * Math.log(2 * Math.PI);
  for (let k = 0; k < matrix.length - 1; k++) {
    if (k < n || reml) deviance += Math.log(Math.abs(matrix[k][k]));
    for (let i = k + 1; i < matrix.length; i++) {
      const share = matrix[i][k] / matrix[k][k];
      for (let j = k; share !== 0 && j < matrix.length; j++) matrix[i][j] -= share * matrix[k][j];
    }
  }
  return deviance - matrix.at(-1).at(-1);
}
