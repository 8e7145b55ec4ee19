/** The true values of a linear model's residuals: their SD, and a residual or sigma part. */
import { cholesky } from "@ockham/core-wasm";
import { correlationAt, logSds, residualParameters } from "../../fit/residual.ts";
import type { Design } from "../../formula/design.ts";
import { correlationCount, type ResidualDesign } from "../../formula/residual.ts";
import { counted } from "../../wording.ts";
import { FieldError } from "../study/fault.ts";
import type { GivenTruth } from "../study/truth-schema.ts";
import { byName, correlationMatrix } from "./stated.ts";

const refusal = (key: string, message: string) => new FieldError(["truth", ...key.split(".")], message);

/** σ, which is the rows' root mean square SD, and then the part's parameters as a fit has them. */
export function residualValues(given: GivenTruth, { residual, sigma: part, family }: Design): number[] {
  if (given.residual && !residual?.block) {
    throw refusal(
      "residual",
      "The truth's formula has no residual part. Add one, such as ; residual ~ ar1(time | id).",
    );
  }
  const hasLogs = Object.keys(given.logSigma).length > 0;
  if (hasLogs && (residual?.scales.names.length ?? 1) === 1)
    throw refusal("logSigma", "The truth's formula has no sigma part. Give sigma.");
  const ways = {
    sigma: given.sigma,
    residualVariance: given.residualVariance,
    "residual.sd": given.residual?.sd,
    logSigma: hasLogs || undefined,
  };
  const [way, other] = Object.entries(ways).flatMap(([key, value]) => (value === undefined ? [] : [key]));
  if (other) throw refusal(other, `Give either ${way} or ${other}.`);
  if (part && way !== "logSigma")
    throw refusal(way ?? "logSigma", "With a sigma part, give the coefficients of the log SD in logSigma.");
  if (!way) throw refusal("sigma", `This is missing. A ${family} outcome needs it.`);
  const sigma = given.sigma ?? Math.sqrt(given.residualVariance ?? 1);
  if (!residual) return [sigma];

  const logs = hasLogs
    ? byName(given.logSigma, residual.scales.names, "logSigma")
    : logsByTime(given.residual?.sd, residual);
  const parameters = residualParameters(residual, {
    ...correlationsOf(given.residual, residual),
    logSd: logs?.slice(1),
  });
  requireValid(residual, parameters);
  return [logs ? Math.exp(logs[0] - logSds(residual, parameters).intercept) : sigma, ...parameters];
}

function logsByTime(sds: number[] | undefined, { structure, size }: ResidualDesign): number[] | undefined {
  if (sds && structure !== "us")
    throw refusal("residual.sd", `Only us() has an SD for each time. With ${structure}(), add a sigma part.`);
  if (sds && sds.length !== size)
    throw refusal("residual.sd", `The design has ${counted(size, "time")}. Give an SD for each.`);
  return sds?.map((sd, k) => Math.log(k === 0 ? sd : sd / sds[0]));
}

function correlationsOf(
  given: GivenTruth["residual"],
  residual: ResidualDesign,
): { rho?: number; correlations?: number[] } {
  const { rho, correlation } = given ?? {};
  const { structure, size, block } = residual;
  if (!block) return {};
  if (correlation !== undefined) {
    if (structure !== "us" || rho !== undefined)
      throw refusal("residual.correlation", "This is for us(), in place of rho.");
    const matrix = correlationMatrix(correlation, size, ["truth", "residual", "correlation"]);
    return { correlations: matrix.flatMap((row, later) => row.slice(0, later)) };
  }
  if (rho === undefined)
    throw refusal("residual.rho", "This is missing. The truth's residual part needs its correlation.");
  if (typeof rho === "number") return { rho };
  const count = correlationCount(residual);
  if (rho.length === count) return { correlations: rho };
  throw refusal(
    "residual.rho",
    `Here ${structure}() has ${counted(count, "correlation")}. Give that many, or one number.`,
  );
}

function requireValid(residual: ResidualDesign, parameters: Float64Array): void {
  const { structure, size, block } = residual;
  const entry = (at: number) =>
    at % (size + 1) === 0 ? 1 : correlationAt(residual, parameters, Math.floor(at / size), at % size);
  const [rho] = parameters;
  const isValid =
    structure === "toep" || structure === "us"
      ? cholesky(Float64Array.from({ length: size * size }, (_, at) => entry(at))) !== null
      : structure === "car1"
        ? rho > 0 && Number.isFinite(rho)
        : !block || (rho < 1 && rho > (structure === "cs" ? -1 / (size - 1) : -1));
  if (!isValid)
    throw refusal(
      "residual",
      `No residuals can have these correlations under ${structure}(). Weaken them${structure === "car1" ? ", to between 0 and 1" : ""}.`,
    );
}
