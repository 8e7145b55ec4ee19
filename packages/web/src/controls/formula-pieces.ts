/** What can be added to a formula, in a researcher's words. Each piece asks for some columns, and writes the syntax. */

export interface Piece {
  title: string;
  asks: string[];
  /** The names come quoted, where they need it. */
  add(formula: string, names: string[]): string;
}

/** Adds a term to the main part, in place of a lone 1. */
function withTerm(formula: string, term: string): string {
  const [main, ...parts] = formula.split(";").map((part) => part.trim());
  return [/~\s*1?$/.test(main) ? main.replace(/\s*~\s*1?$/, () => ` ~ ${term}`) : `${main} + ${term}`, ...parts].join(
    "; ",
  );
}

/** Sets a part, in place of one that it excludes. */
function withPart(formula: string, part: string, excluded: RegExp): string {
  const [main, ...parts] = formula.split(";").map((text) => text.trim());
  return [main, ...parts.filter((other) => other !== "" && !excluded.test(other)), part].join("; ");
}

/** Adds a slope to the clusters' own term, if they have one. */
function withSlope(formula: string, slope: string, clusters: string): string {
  const own = [...formula.split(";")[0].matchAll(/\(([^()|]*?)\s*(\|\|?)\s*([^()|]*?)\s*\)/g)].find(
    ([, , , grouping]) => grouping === clusters,
  );
  if (!own) return withTerm(formula, `(1 + ${slope} | ${clusters})`);
  return formula.replace(own[0], () => `(${own[1]} + ${slope} ${own[2]} ${clusters})`);
}

const term = (title: string, asks: string[], write: (...names: string[]) => string): Piece => ({
  title,
  asks,
  add: (formula, names) => withTerm(formula, write(...names)),
});

const residual = (title: string, structure: string): Piece => ({
  title: `Repeated measures: ${title}`,
  asks: ["Time", "Subject"],
  add: (formula, [time, subject]) => withPart(formula, `residual ~ ${structure}(${time} | ${subject})`, /^residual\b/),
});

const zeros = (title: string, part: string): Piece => ({
  title,
  asks: [],
  add: (formula) => withPart(formula, `${part} ~ 1`, /^(zero|hurdle)\b/),
});

export const PIECES: Piece[] = [
  term("A predictor", ["Predictor"], (x) => x),
  term("An interaction", ["Predictor", "With"], (x, z) => `${x} * ${z}`),
  term("A smooth curve", ["Predictor"], (x) => `ns(${x}, 3)`),
  term("Clusters, each with its own mean", ["Clusters"], (g) => `(1 | ${g})`),
  term("Clusters within clusters", ["Outer clusters", "Inner clusters"], (g, h) => `(1 | ${g}/${h})`),
  {
    title: "A slope that varies between clusters",
    asks: ["Slope of", "Clusters"],
    add: (f, [x, g]) => withSlope(f, x, g),
  },
  residual("any SDs and correlations", "us"),
  residual("a correlation that fades with time", "ar1"),
  residual("one correlation for all times", "cs"),
  { title: "Unequal variances", asks: ["SD differs by"], add: (f, [x]) => withPart(f, `sigma ~ ${x}`, /^sigma\b/) },
  zeros("Extra zeros among counts", "zero"),
  zeros("Zeros from a process of their own (hurdle)", "hurdle"),
  term("An exposure, for a rate", ["Exposure"], (t) => `offset(log(${t}))`),
];
