/** The draws of indirect, direct and total effects, from those of the paths. */
import { added, multiplied } from "../sums.ts";
import { DIRECT, type Diagram } from "./paths.ts";

/** Draws by name. An effect is null where a path of it was left out. */
export type EffectDraws = Record<string, Float64Array | null>;

/** The draws of a path, by its arrow's name. */
export type PathDraws = (arrow: string) => Float64Array | undefined;

/** The draws of the covariance of two arrows' random slopes, if they have one. */
export type SlopeCovariance = (first: string, second: string) => Float64Array | undefined;

export const NO_COVARIANCE: SlopeCovariance = () => undefined;

function sumOfAll(terms: (Float64Array | null)[]): Float64Array | null {
  return terms.reduce((total, term) => total && term && added(total, term));
}

/**
 * The mean over participants of a product of two or three jointly normal paths (Bauer, Preacher and Gil 2006):
 * E[ab] = ab + cov(a, b), and E[adb] = adb + a cov(d, b) + d cov(a, b) + b cov(a, d).
 */
function expectedProduct(arrows: string[], path: PathDraws, covariance: SlopeCovariance): Float64Array | null {
  const factors = arrows.flatMap((arrow) => path(arrow) ?? []);
  if (factors.length < arrows.length) return null;
  let total = factors.reduce(multiplied);
  for (const [i, first] of arrows.entries()) {
    for (const [k, second] of arrows.entries()) {
      const shared = i < k ? covariance(first, second) : undefined;
      if (shared)
        total = added(total, factors.filter((_, other) => other !== i && other !== k).reduce(multiplied, shared));
    }
  }
  return total;
}

/** Each route's effect, and `indirect`, `direct` and `total`, all with `suffix` after their names. */
export function decompose(
  { routes, summable }: Diagram,
  path: PathDraws,
  covariance: SlopeCovariance,
  suffix: string,
): EffectDraws {
  const byRoute = routes.map(({ arrows }) => expectedProduct(arrows, path, covariance));
  const indirect = summable || routes.length === 1 ? sumOfAll(byRoute) : null;
  const direct = path(DIRECT) ?? null;
  return {
    ...Object.fromEntries(routes.map(({ name }, r) => [name + suffix, byRoute[r]])),
    [`indirect${suffix}`]: indirect,
    [`direct${suffix}`]: direct,
    [`total${suffix}`]: summable ? sumOfAll([indirect, direct]) : null,
  };
}

/** The within paths where the moderator is `offset` above its mean. */
export function withinPaths(parameters: ReadonlyMap<string, Float64Array>, offset = 0): PathDraws {
  return (arrow) => {
    const [main, moderation] = [parameters.get(`${arrow}Within`), parameters.get(`${arrow}Moderation`)];
    return main && moderation ? added(main, moderation, offset) : main;
  };
}

/** The index of moderated mediation: the within indirect effect's change for a unit of the moderator, at its mean. */
function moderationIndex(
  { routes, summable }: Diagram,
  parameters: ReadonlyMap<string, Float64Array>,
  covariance: SlopeCovariance,
): Float64Array | null {
  const terms = routes.flatMap(({ arrows }) =>
    arrows
      .filter((arrow) => parameters.has(`${arrow}Moderation`))
      .map((changed) =>
        expectedProduct(
          arrows,
          (arrow) => parameters.get(`${arrow}${arrow === changed ? "Moderation" : "Within"}`),
          (first, second) => (first === changed || second === changed ? undefined : covariance(first, second)),
        ),
      ),
  );
  return terms.length > 0 && (summable || routes.length === 1) ? sumOfAll(terms) : null;
}

/** The paths and their products, within and between participants. */
export function populationEffects(
  diagram: Diagram,
  parameters: ReadonlyMap<string, Float64Array>,
  covariance: SlopeCovariance,
): EffectDraws {
  const paths = diagram.arrows.flatMap(({ name }) => [`${name}Within`, `${name}Between`]);
  const moderations = diagram.arrows.map(({ name }) => `${name}Moderation`).filter((name) => parameters.has(name));
  const index = moderationIndex(diagram, parameters, covariance);
  return {
    ...Object.fromEntries([...paths, ...moderations].map((name) => [name, parameters.get(name) ?? null])),
    ...decompose(diagram, withinPaths(parameters), covariance, "Within"),
    ...decompose(diagram, (arrow) => parameters.get(`${arrow}Between`), NO_COVARIANCE, "Between"),
    ...(index ? { moderationIndex: index } : {}),
  };
}
