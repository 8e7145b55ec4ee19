/** Cuts a fitted candidate into portions of participants, so that workers can assess it a piece at a time. */
import { matrixOf } from "../bayes/basis.ts";
import { STREAMS } from "../bayes/sampling.ts";
import { fittedOnRows } from "../bayes/units.ts";
import { sdOf } from "../sums.ts";
import { isDirect } from "./families.ts";
import { type MediationModel, parameterNames } from "./model.ts";
import type { Posterior } from "./posterior.ts";
import type { Contrast } from "./result.ts";
import type { MediationSettings } from "./specification.ts";
import type { Portion } from "./tasks.ts";
import { trialValues } from "./terms.ts";
import { participantMeans, twoValues } from "./variables.ts";

/** Portions depend on the data alone, never on the workers, so results do not either. */
const TRIALS_A_PORTION = 1000;
/** Natural effects simulate a pair of trials for this many real ones, and so keep their noise a small share of the posterior's. */
const TRIALS_A_PAIR = 16;
const FEWEST_PAIRS = 64;

/** Participants from `first` up to `end`. */
export interface Range {
  first: number;
  end: number;
}

export function rangesOf(starts: Int32Array): Range[] {
  const trials = starts[starts.length - 1];
  const count = Math.max(1, Math.round(trials / TRIALS_A_PORTION));
  const ranges: Range[] = [];
  for (let first = 0, end = 1; end < starts.length; end++) {
    if (starts[end] - starts[first] < trials / count && end < starts.length - 1) continue;
    ranges.push({ first, end });
    first = end;
  }
  return ranges;
}

/** Null where every link is the identity and no contrast was asked for, or where a within path is missing. */
export function contrastOf(
  { equations, exposure, variables }: MediationModel,
  given: number[] | null,
): Contrast | null {
  const linear = equations.every(({ response }) => isDirect(response.family));
  if ((linear && !given) || variables.some(({ within }) => !within)) return null;
  const values = given ?? twoValues(exposure);
  if (values) return { from: values[0], to: values[1], relative: false };
  const half = sdOf(variables[0].within as Float64Array) / 2;
  return { from: -half, to: half, relative: true };
}

/** Draw after draw, the covariance matrix of all slopes. Only its upper triangle is filled. */
function slopeCovariances({ equations }: MediationModel, { covariance, fitted }: Posterior): Float64Array {
  const arrows = equations.flatMap(({ slopes }) => slopes);
  const size = arrows.length;
  const matrices = new Float64Array(size * size * fitted[0].draws);
  for (let column = 0; column < size; column++) {
    for (let row = 0; row <= column; row++) {
      for (const [s, value] of covariance(arrows[row], arrows[column])?.entries() ?? [])
        matrices[(s * size + column) * size + row] = value;
    }
  }
  return matrices;
}

/** A function that gives a range's portion. Without `effects`, a portion asks only for PSIS-LOO. */
export function portioner(
  model: MediationModel,
  posterior: Posterior,
  starts: Int32Array,
  settings: MediationSettings,
  contrast: Contrast | null,
  effects: boolean,
): (range: Range) => Portion {
  const { diagram, equations, variables, moderator } = model;
  const named = equations.map((equation) => ({ names: parameterNames(equation), slopes: equation.slopes }));
  const offsets = moderator && participantMeans(moderator.centred, starts);
  const sources = equations.flatMap(({ terms, kernel }) =>
    [...terms, ...kernel.slopes.map((column) => terms[column])].map(({ source }) => source ?? -1),
  );
  const standing = equations.map(({ terms }) =>
    terms.map((term) => (term.source === undefined ? trialValues(term, starts) : term.multiplier)),
  );
  const covariances = slopeCovariances(model, posterior);

  const natural = ({ first, end }: Range, { from, to, relative }: Contrast): Portion["natural"] => {
    const count = starts[end] - starts[first];
    const [exposureMeans, ...means] = variables.map((variable) => variable.means.slice(first, end));
    const [low, high] = [from, to].map((value) => exposureMeans.map((mean) => (relative ? value : value - mean)));
    const fixed = standing.map((columns, e) =>
      matrixOf({
        names: equations[e].names.coefficients,
        columns: columns.map((values) => values?.slice(starts[first], starts[end]) ?? null),
      }),
    );
    const pairs = Math.max(FEWEST_PAIRS, Math.ceil(count / TRIALS_A_PAIR));
    return {
      intervention: { sources, low, high, means, covariances, pairs },
      fixed,
      stream: [settings.seed, STREAMS.natural, first],
    };
  };
  const rowsOf = ({ first, end }: Range) =>
    Int32Array.from({ length: starts[end] - starts[first] }, (_, i) => starts[first] + i);
  return (range) => ({
    fitted: posterior.fitted.map((fitted, e) => fittedOnRows(equations[e].design, fitted, rowsOf(range))),
    chains: settings.chains,
    participants: effects
      ? {
          diagram,
          equations: named,
          moderatorOffsets: offsets?.slice(range.first, range.end) ?? null,
          level: settings.level,
        }
      : null,
    natural: effects && contrast ? natural(range, contrast) : null,
  });
}
