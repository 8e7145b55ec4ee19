/** Fits a study's pilot, and fills in from it the true values that the study leaves out. */
import { fit } from "../../fit/fit.ts";
import { allCoefficients } from "../../fit/linear-predictor.ts";
import type { Model } from "../../fit/model.ts";
import type { Design } from "../../formula/design.ts";
import { familyOf } from "../../formula/family.ts";
import { matchName } from "../../table/names.ts";
import type { Table } from "../../table/table.ts";
import { listed } from "../../wording.ts";
import { isPair } from "../design/recipe.ts";
import { FieldError, inField } from "../study/fault.ts";
import type { StudySettings } from "../study/schema.ts";
import type { StatedTruth } from "../study/truth-schema.ts";
import { formulasOf } from "./frame.ts";

export function fitPilot(data: Table, settings: StudySettings): Model {
  const { formula, family, parsed } = formulasOf(settings).truth as NonNullable<ReturnType<typeof formulasOf>["truth"]>;
  const { weights, quadrature } = settings;
  const model = inField(["truth", "pilot"], () =>
    fit(data, formula, { family, quadrature, weights: isPair(parsed) ? undefined : weights }),
  );
  const fault = model.notes.find(({ code }) => code === "not-converged" || code === "separation");
  if (fault) throw new FieldError(["truth", "pilot"], fault.message, fault.code);
  return model;
}

export function withPilot(given: StatedTruth, pilot: Model, design: Design): StatedTruth {
  requireCoding(pilot.design.fixed.names, design.fixed.names);
  const estimates = allCoefficients(pilot);
  const fixed = pilot.design.fixed.names.map((name, column) => ({ name, estimate: estimates[column] }));
  const random = pilot.random.map(({ names, sd, correlation }, t) => {
    requireCoding(names, design.random[t].names);
    const own = given.random[t] ?? {};
    const key = own.variance === undefined ? "sd" : "variance";
    if (typeof own[key] === "number" && design.random[t].structure) return { correlation, ...own };
    const stated = [own[key] ?? []].flat();
    const values = sd.map((value, i) => stated[i] ?? (key === "sd" ? value : value * value));
    return { correlation, ...own, [key]: [...values, ...stated.slice(sd.length)] };
  });
  const spread = familyOf(design).dispersion?.name;
  const isStated = spread === "sigma" && (given.residualVariance ?? given.residual?.sd ?? given.sigma) !== undefined;
  const logSd = !isStated && pilot.residual && pilot.residual.logSd.length > 1 ? pilot.residual.logSd : [];
  const correlations = pilot.residual?.block && { rho: pilot.residual.correlations.map(({ estimate }) => estimate) };
  return {
    ...given,
    ...(spread && !isStated && logSd.length === 0 && { [spread]: given[spread] ?? pilot.dispersion }),
    fixed: filled(given.fixed, fixed.slice(Number(design.categories !== null))),
    random: [...random, ...given.random.slice(random.length)],
    thresholds: given.thresholds ?? pilot.thresholds?.map(({ estimate }) => estimate),
    logSigma: filled(given.logSigma, logSd),
    residual:
      correlations && given.residual?.correlation === undefined
        ? { ...correlations, ...given.residual }
        : given.residual,
    zero: filled(given.zero, pilot.zero ?? []),
  };
}

function filled<Value>(
  given: Record<string, Value>,
  estimates: { name: string; estimate: number }[],
): Record<string, Value | number> {
  const names = estimates.map(({ name }) => name);
  const stated = new Set(Object.keys(given).flatMap((name) => matchName(names, name)));
  return {
    ...Object.fromEntries(estimates.flatMap(({ name, estimate }, j) => (stated.has(j) ? [] : [[name, estimate]]))),
    ...given,
  };
}

/** A coefficient that the design lacks means that its levels, or its reference level, are not the pilot's. */
function requireCoding(pilotNames: string[], names: string[]): void {
  const lost = pilotNames.filter((name) => !names.includes(name));
  if (lost.length === 0) return;
  const found = `The pilot's fit has ${listed(lost)}, but the design's coefficients are ${listed(names)}`;
  throw new FieldError(["truth", "pilot"], `${found}. Give the design the pilot's levels, with the same one first.`);
}
