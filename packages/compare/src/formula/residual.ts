/** Builds a model's residual and sigma parts into one description of its residuals, and refuses what cannot be estimated. */
import { type BlockMatrix, columnSpan, INDEPENDENT, OckhamError, type ResidualInput } from "@ockham/core-wasm";
import { numberColumn } from "../table/column.ts";
import { asClusters } from "../table/levels.ts";
import { counted } from "../wording.ts";
import { crossClusters, liesWithin, rowsByCluster, sameClusters } from "./clusters.ts";
import { requireRoom } from "./coding.ts";
import { sideBySide, takeColumns } from "./columns.ts";
import type { Design, Grouping, PartDesign, RandomTerm } from "./design.ts";
import { familyOf, isLinear } from "./family.ts";
import { printRandomTerm, printTerm } from "./formula.ts";
import type { Frame } from "./frame.ts";
import { clusterLabels, groupingOf } from "./grouping.ts";
import { formulaLimits } from "./limits.ts";
import type { ResidualSpecification } from "./parts.ts";
import { matrixOnRows } from "./rows.ts";
import { repeatedTime, spansOf, type Times, timesOf } from "./times.ts";

export interface ResidualDesign extends ResidualInput {
  block: Grouping | null;
  times: Times | null;
}

type Surroundings = Pick<Design, "parsed" | "family" | "zero" | "random" | "sigma">;
type Correlated = Pick<ResidualDesign, "structure" | "size" | "block" | "times">;

function invalid(message: string): OckhamError {
  return new OckhamError("invalid-residual", message);
}

const RESIDUAL_CURE = "For correlation over time, add a random term such as ar1(0 + factor(time) | id).";

function sigmaCure(design: Surroundings): string {
  if (familyOf(design).support !== "positive") return "Leave the sigma part out.";
  const rows = design.zero ? `the rows above 0 alone, without the ${design.zero.kind} part` : "the same formula";
  return `Leave the sigma part out or, to let the spread differ, fit the lognormal family to ${rows}.`;
}

/** Null where the formula has neither part. */
export function buildResidual(design: Surroundings, frame: Frame): ResidualDesign | null {
  const { parsed, sigma, random } = design;
  if (!parsed.residual && !sigma) return null;
  if (!isLinear(design)) {
    const model = design.zero ? `a ${design.zero.kind} part` : `the ${familyOf(design).label} family`;
    const found = `A ${sigma ? "sigma" : "residual"} part is for Gaussian and lognormal models, and cannot go with ${model}`;
    throw invalid(`${found}. ${sigma ? sigmaCure(design) : RESIDUAL_CURE}`);
  }
  const correlated: Correlated = parsed.residual
    ? correlationPart(parsed.residual, frame)
    : { structure: "diag", size: 1, block: null, times: null };
  const residual = {
    ...correlated,
    ...scalePart(sigma, correlated.structure === "us" ? correlated.times : null, frame.n),
  };
  requireRoom("The residual and sigma parts", residualParameterCount({ residual }), frame.n);
  for (const term of random) requireCompatible(term, residual);
  return residual;
}

/** Whether the outcome's covariance has parameters beyond one scale, so that REML and Satterthwaite's df apply. */
export function hasVarianceParameters({ random, residual }: Pick<Design, "random" | "residual">): boolean {
  return random.length > 0 || residual !== null;
}

/** The number of parameters in a residual part's correlations. */
export function correlationCount({ structure, size }: ResidualInput): number {
  return { diag: 0, cs: 1, ar1: 1, car1: 1, toep: size - 1, us: (size * (size - 1)) / 2 }[structure];
}

/** The number of parameters that the residual and sigma parts have beyond σ. */
export function residualParameterCount({ residual }: { residual: ResidualInput | null }): number {
  return residual ? correlationCount(residual) + residual.scales.names.length - 1 : 0;
}

/** Under `toep` or `us`: which parameter is the correlation of two positions. */
export function correlationPlace(structure: ResidualInput["structure"], first: number, second: number): number {
  const [earlier, later] = first < second ? [first, second] : [second, first];
  return structure === "toep" ? later - earlier - 1 : (later * (later - 1)) / 2 + earlier;
}

function correlationPart({ structure, time, block: term }: ResidualSpecification, frame: Frame): Correlated {
  const block = groupingOf(term, frame);
  if (block.count === frame.n) {
    const found = `Each level of ${block.name} has one row, so no residuals can be correlated within it`;
    throw invalid(`${found}. Check that the data have a row for each measurement, or leave the residual part out.`);
  }
  if (block.count === 1 && (structure === "cs" || structure === "us"))
    throw invalid(
      `${structure}() needs several blocks, and all rows are in one. For a single series, use ar1() or car1().`,
    );
  const times = time && timesOf(time, structure, block, frame);
  if (times) requireDistinctTimes(times, block, printTerm(term));
  if (!times || structure === "cs") {
    const { starts } = rowsByCluster(block);
    const size = starts.reduce((most, start, own) => Math.max(most, start - (starts[own - 1] ?? 0)), 0);
    return { structure, size, block, times };
  }
  const { positions } = times;
  const part = { structure, size: structure === "us" ? positions.length : 0, block, times };
  if (structure === "toep") {
    const { first, last } = spansOf(times.codes, block);
    part.size = 1 + last.reduce((most, code, own) => Math.max(most, positions[code] - positions[first[own]]), 0);
  }
  if (part.size > 0) requireEveryPair(part);
  return part;
}

function requireDistinctTimes({ name, codes, labels }: Times, block: Grouping, text: string): void {
  const row = repeatedTime(codes, labels.length, block);
  if (row < 0) return;
  if (!text)
    throw invalid(
      `Several rows have ${name} ${labels[codes[row]]}, so they are not one series. Name the column of the series in place of 1.`,
    );
  const found = `${block.name} ${clusterLabels(block)[block.codes[row]]} has more than one row at ${name} ${labels[codes[row]]}`;
  const cure = `Remove or average the repeats, or add what tells them apart to the block, as in ${text}:session`;
  throw invalid(`${found}, and a residual part takes one row a time. ${cure}. cs(1 | ${text}) needs no times.`);
}

/** Each correlation needs a block that has both of its times. */
function requireEveryPair(part: Correlated & { block: Grouping; times: Times }): void {
  const { structure, size, block, times } = part;
  const { name, codes, labels, positions, step } = times;
  const limit = structure === "us" ? formulaLimits.unstructuredTimes : formulaLimits.toeplitzTimes;
  if (size > limit) {
    const found = `${structure}() takes at most ${limit} times, and ${name} spans ${size}`;
    throw new OckhamError("too-large", `${found}. Use ar1() or car1(), or group the times into fewer visits.`);
  }
  const seen = new Uint8Array(correlationCount({ ...INDEPENDENT, structure, size }));
  const { order, starts } = rowsByCluster(block);
  for (let own = 0, left = seen.length; own < block.count && left > 0; own++) {
    for (let j = starts[own]; j < starts[own + 1]; j++) {
      for (let i = starts[own]; i < j; i++) {
        const place = correlationPlace(structure, positions[codes[order[i]]], positions[codes[order[j]]]);
        left -= 1 - seen[place];
        seen[place] = 1;
      }
    }
  }
  const unseen = seen.indexOf(0);
  if (unseen < 0) return;
  if (structure === "toep") {
    const found = `No ${block.name} has two rows that are ${(unseen + 1) * step} apart in ${name}`;
    const cure = `Use ar1() or car1()${Array.isArray(labels) ? "" : `, or factor(${name}) to count visits in place of time`}`;
    throw invalid(`${found}, so toep() cannot estimate that lag's correlation. ${cure}.`);
  }
  const later = positions.findIndex((position) => correlationPlace("us", 0, position + 1) > unseen);
  const pair = `${labels[unseen - (later * (later - 1)) / 2]} and ${labels[later]}`;
  const found = `No ${block.name} has a row at both ${name} ${pair}, so us() cannot estimate their correlation`;
  throw invalid(`${found}. Merge or leave out one of the two, or use ar1() with sigma ~ factor(${name}).`);
}

/** `times` are given where each has an SD of its own. Aliased columns are left out. */
function scalePart(
  sigma: PartDesign | null,
  times: Times | null,
  n: number,
): Pick<ResidualDesign, "strata" | "scales"> {
  if (!sigma && !times) return { strata: null, scales: INDEPENDENT.scales };
  const byTime = times && {
    names: [...times.labels].map((label) => `${times.name}[${label}]`).slice(1),
    blocks: [{ values: null, column: times.codes.map((code) => code - 1) }],
  };
  const all = [byTime, sigma?.matrix].reduce<BlockMatrix>(
    (matrix, more) => (more ? sideBySide(matrix, more) : matrix),
    INDEPENDENT.scales,
  );
  if (all.names.length > formulaLimits.sigmaColumns) {
    const found = `The sigma part has ${counted(all.names.length - 1, "column")}, and the limit is ${formulaLimits.sigmaColumns}`;
    throw new OckhamError("too-large", `${found}. Check that no identifier or measurement is being used as a factor.`);
  }
  if (times && !sigma) {
    const count = times.labels.length;
    const column = new Int32Array(count).map((_, code) => code || -1);
    return {
      strata: { codes: times.codes, count },
      scales: { ...all, blocks: [all.blocks[0], { values: null, column }] },
    };
  }
  const { firstRows, ...strata } = distinctRows(all, n);
  const rows = Int32Array.from(firstRows);
  const scales = matrixOnRows(all, rows);
  const { independent } = columnSpan(scales, strata.count);
  if (sigma && !sigma.intercept && !times) {
    const own = columnSpan(takeColumns(scales, [...scales.names.keys()].slice(1)), strata.count).independent;
    if (own.length < independent.length)
      throw invalid(
        "The sigma part needs an intercept, or the fit would depend on the outcome's unit. Remove its 0 or -1.",
      );
  }
  return { strata, scales: takeColumns(scales, independent) };
}

/** Rows that are equal in a matrix form one stratum. */
function distinctRows({ blocks }: BlockMatrix, n: number): ReturnType<typeof crossClusters> {
  const keys = blocks.flatMap(({ values, column }) => [
    ...(values ? [values] : []),
    ...(typeof column === "number" ? [] : [Float64Array.from(column)]),
  ]);
  const parts = keys.map((values): ReturnType<typeof crossClusters> => asClusters(numberColumn("", values)));
  if (parts.length === 0) return { codes: new Int32Array(n), count: 1, firstRows: [0] };
  const { codes, count, firstRows } = parts.reduce((strata, part) => crossClusters(strata, part));
  return { codes, count, firstRows };
}

function requireCompatible(term: RandomTerm, residual: ResidualDesign): void {
  const { structure, size, block, times, scales } = residual;
  if (!block) return;
  const printed = printRandomTerm(term.specification);
  if (!liesWithin(block, term.group)) {
    const found = `${term.group.name} varies within ${block.name}, the residual part's block, so ${printed} cannot go with it`;
    const cure = `If each ${term.group.name} has series of its own, make the block ${block.name}:${term.group.name}`;
    throw invalid(`${found}. ${cure}; or else leave out the term or the part.`);
  }
  if (!sameClusters(block, term.group) || scales.names.length > (structure === "us" ? size : 1)) return;
  const byTime = (values: Float64Array | null) => {
    if (!values || !times) return !values;
    const atTime = new Float64Array(times.labels.length);
    for (const [row, code] of times.codes.entries()) atTime[code] = values[row];
    return values.every((value, row) => value === atTime[times.codes[row]]);
  };
  const absorbed = structure === "us" ? term.columns.some(byTime) : term.columns.includes(null);
  if (!absorbed || structure === "ar1" || structure === "car1") return;
  throw new OckhamError(
    "unidentified-random-effects",
    `The residual part ${structure}() already holds the covariance that ${printed} would add, so the two cannot be ` +
      "told apart. Keep one of them, or use ar1() beside the random term.",
  );
}
