// The generator and the statistic of own-test.yaml.

/** Adds wild errors to some of the outcomes that the study's truth drew. */
export function generate({ data, random, parameters }) {
  return { ...data, y: data.y.map((y) => (random.uniform() < parameters.outliers ? y + random.normal(0, 8) : y)) };
}

/** Compares the arms by the schools' medians. */
export function statistic({ data, fit, summarize }) {
  const schools = [...new Set(data.school)].map((school) => {
    const scores = data.y.filter((_, row) => data.school[row] === school).sort((a, b) => a - b);
    const middle = (scores.length - 1) / 2;
    const median = (scores[Math.floor(middle)] + scores[Math.ceil(middle)]) / 2;
    return { median, arm: data.arm[data.school.indexOf(school)] };
  });
  const { estimate, p } = summarize(fit(schools, "median ~ arm")).coefficients[1];
  return { rejected: p < 0.05, estimate };
}
