/** What is estimated in a model: where each estimate stands in a record, how its interval is made, and its true value. */
import type { Subset } from "@ockham/core-wasm";
import type { Design } from "../../formula/design.ts";
import { familyOf, isLinear } from "../../formula/family.ts";
import { hasVarianceParameters } from "../../formula/residual.ts";
import type { EstimatePlaces, ProgramBuilder } from "../../inference/bootstrap/program.ts";
import type { StudySettings } from "../study/schema.ts";
import { groupName, type IccBasis, iccBasis, type Parameter, parametersOf, sdName } from "./parameters.ts";

export type Quantity = Parameter & {
  /** Its place among the model's quantities. */
  index: number;
  /** These three are places in a record. The interval at 1 − alpha holds the truth if `pTruth` is at least alpha. */
  estimate: number;
  se: number | null;
  pTruth: number | null;
  /** Where the kernel has written it, in the kernel's form. */
  raw: number;
  /** For Satterthwaite's interval. */
  subset: Subset | null;
};

export interface Quantities {
  all: Quantity[];
  places: EstimatePlaces;
  iccBasis: IccBasis | null;
  /** Whether its one residual correlation is given by the range of `car1`. */
  hasRange: boolean;
  /** The fixed effects of a plain regression, whose intervals take t on the rows less these. */
  plainColumns: number | null;
  coefficients: Quantity[];
  sigma: Quantity | null;
  random: { group: string; names: string[]; sd: Quantity[]; correlation: (Quantity | null)[][] }[];
  icc: Quantity | null;
  auxiliary: Quantity[];
}

/** The estimators of a model's estimates and of its intervals, and which intervals those are. */
export interface Estimation {
  reml: boolean;
  intervalsByReml: boolean;
  intervals: StudySettings["intervals"];
}

/** The others have profile intervals, or none. */
export function hasWaldInterval({ kind }: Parameter): boolean {
  return kind === "fixed" || kind === "threshold" || kind === "zero";
}

/** Such a model's ICC is its one variance parameter in another form. */
function hasOnlyAnIntercept(design: Design): boolean {
  const columns = design.random.flatMap((term) => term.columns);
  return isLinear(design) && !design.residual && columns.length === 1 && columns[0] === null;
}

export function quantitiesOf(
  builder: ProgramBuilder,
  m: number,
  design: Design,
  truth: Design | null,
  how: Estimation,
): Quantities {
  const { columns } = builder.shapes[m];
  const places = builder.estimates(m, how.reml);
  const isProfiled = how.intervals === "profile" && hasVarianceParameters(design);
  const all = parametersOf(design, truth, columns).map((parameter, index): Quantity => {
    const common = { ...parameter, index, se: null, pTruth: null, subset: null };
    const interval = (wanted: boolean) => (wanted ? { se: builder.reserve(), pTruth: builder.reserve() } : {});
    if ("term" in parameter) {
      const raw =
        places.covariances[parameter.term] + parameter.i * design.random[parameter.term].names.length + parameter.j;
      return { ...common, raw, estimate: builder.reserve(), ...interval(isProfiled) };
    }
    if (!("place" in parameter)) {
      if (parameter.kind === "icc") {
        const pTruth = isProfiled && hasOnlyAnIntercept(design) ? builder.reserve() : null;
        return { ...common, raw: places.randomVariance, estimate: builder.reserve(), pTruth };
      }
      return { ...common, raw: places.sigma, estimate: places.sigma, ...interval(isProfiled) };
    }
    const j = parameter.kind === "fixed" ? columns.indexOf(parameter.place) : columns.length + parameter.place;
    const raw = places.estimates + j;
    if (!hasWaldInterval(parameter))
      return { ...common, raw, estimate: builder.reserve(), ...interval(isProfiled && parameter.kind === "rho") };
    const hasDf = how.intervals !== "wald" && isLinear(design) && hasVarianceParameters(design);
    const centre = truth?.fixed.names.indexOf(parameter.name) ?? -1;
    const subset = hasDf && truth ? builder.subset(m, how.intervalsByReml, [j], true, centre) : null;
    return { ...common, raw, estimate: raw, se: places.errors + j, pTruth: builder.reserve(), subset };
  });
  const ofKind = (...kinds: Parameter["kind"][]) => all.filter(({ kind }) => kinds.includes(kind));
  const entry = (t: number, i: number, j: number) =>
    all.find((own) => "term" in own && own.term === t && own.i === Math.min(i, j) && own.j === Math.max(i, j)) ?? null;
  return {
    all,
    places,
    iccBasis: iccBasis(design),
    hasRange: design.residual?.structure === "car1",
    plainColumns: isLinear(design) && !hasVarianceParameters(design) ? columns.length : null,
    coefficients: ofKind("fixed"),
    sigma: ofKind("sigma")[0] ?? null,
    random: design.random.map(({ group, names }, t) => ({
      group: group.name,
      names,
      sd: names.map((_, i) => entry(t, i, i) as Quantity),
      correlation: names.map((_, i) => names.map((_, j) => (i === j ? null : entry(t, i, j)))),
    })),
    icc: ofKind("icc")[0] ?? null,
    auxiliary: ofKind("dispersion", "threshold", "zero", "rho", "scale"),
  };
}

/** A quantity's true value: its place in a record, and the number itself if all replicates have the same. */
export interface Target {
  place: number;
  value: number | null;
}

/** A true value by its name, with a typical number where replicates differ. */
export type Known = Map<string, Target & { typical: number }>;

/**
 * A quantity's true value is the truth's of the same name. A coefficient or an SD that the truth lacks is 0, provided
 * that the model has every one that is not. Names mean something else under another link, or with the intercept on one
 * side only; and so does the intercept where effects are recoded, as x is by poly(x, 2). `zero` is a place that holds 0.
 */
export function targetsOf(
  { all }: Quantities,
  model: Design,
  source: Design,
  known: Known,
  zero: number,
): (Target | null)[] {
  if (model.link !== source.link || !model.categories !== !source.categories) return all.map(() => null);
  const estimated = new Set(all.map(({ name }) => name));
  const trueParameters = parametersOf(source, source);
  const isComplete = (wanted: Parameter["kind"]) =>
    trueParameters.every(({ kind, name }) => kind !== wanted || estimated.has(name) || known.get(name)?.typical === 0);
  const isRecoded = (wanted: Parameter["kind"]) =>
    !isComplete(wanted) && all.some(({ kind, name }) => kind === wanted && !known.has(name));
  const nothing = { place: zero, value: 0 };
  const byName = (name: string, otherwise = false) => known.get(name) ?? (otherwise ? nothing : null);
  const sameFamily = model.family === source.family;
  const hasIntercept = (design: Design, group: string) =>
    design.random.some((term) => groupName(term.group, source) === group && term.names.includes("(Intercept)"));

  return all.map((quantity) => {
    const { kind, name } = quantity;
    if ("term" in quantity) {
      const { group, names } = model.random[quantity.term];
      const own = groupName(group, source);
      const effects = [names[quantity.i], names[quantity.j]];
      const isShared = source.random.some((term) => term.group.name === own);
      const isLevel = effects.some((effect) => effect.includes("["));
      if (isShared && isLevel && hasIntercept(model, own) !== hasIntercept(source, own)) return null;
      if (kind === "sd") return byName(name, isComplete("sd"));
      return effects.every((effect) => known.get(sdName(own, effect))?.typical) ? byName(name, true) : null;
    }
    if (kind === "fixed") {
      const isShifted = isRecoded(kind) || familyOf(model).normal !== familyOf(source).normal;
      return model.intercept !== source.intercept || (name === "(Intercept)" && isShifted)
        ? null
        : byName(name, isComplete(kind));
    }
    if (kind === "icc") return source.random.length === 0 ? nothing : sameFamily ? byName(name) : null;
    if (kind === "zero") return byName(name, source.zero?.kind === model.zero?.kind && isComplete(kind));
    return sameFamily ? byName(name, kind === "scale" && isComplete(kind)) : null;
  });
}
