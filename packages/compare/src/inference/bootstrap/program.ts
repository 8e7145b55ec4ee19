/** Lays out the fits of a replicate for the kernel, and their places in its record. */

import { columnSpan, type FitLink, type FitStep, OckhamError, type Program } from "@ockham/core-wasm";
import { covarianceParameters } from "../../fit/components.ts";
import type { Design } from "../../formula/design.ts";
import { familyOf, isLinear } from "../../formula/family.ts";

/** A record starts with its number of rows. A fit's part has these, and then its estimates and their errors. */
export const ROWS = 0;
export const [DEVIANCE, SINGULAR, ESTIMATES] = [0, 1, 2];

/** What a design's fits have in common, whatever the outcome. */
export interface FittedShape {
  /** The names of the estimable fixed effects. */
  coefficients: string[];
  parameters: number;
}

export function shapeOf({ formula, family, fixed, random, n, weights }: Design): FittedShape {
  const coefficients = columnSpan(fixed, n, weights).independent.map((column) => fixed.names[column]);
  if (isLinear({ family }) && coefficients.length >= n) {
    const message = `${formula} has as many fixed effects as the design has rows (${n}). Add rows, or remove predictors.`;
    throw new OckhamError("too-many-parameters", message);
  }
  const dispersions = Number(familyOf({ family }).dispersion !== null);
  return { coefficients, parameters: coefficients.length + covarianceParameters(random) + dispersions };
}

/** Collects fits, each named by its design and its estimator. */
export class ProgramBuilder {
  private readonly fits: FitStep[] = [];
  private readonly links: FitLink[] = [];
  private width = ROWS + 1;

  constructor(private readonly shapes: { coefficients: unknown[]; parameters: number }[]) {}

  add(design: number, reml: boolean, withEstimates: boolean, leader: FitStep["leader"] = null): void {
    const place = this.reserve(ESTIMATES + (withEstimates ? 2 * this.shapes[design].coefficients.length : 0));
    this.fits.push({ design, reml, place, withEstimates, leader });
  }

  /** The ML fit of a design without a fixed term, which starts from the ML fit with it. */
  addReduced(design: number, full: number, screenAbove: number): void {
    if (this.indexOf(full, false) < 0) this.add(full, false, false);
    this.add(design, false, false, { fit: this.indexOf(full, false), screenAbove });
  }

  link(smaller: number, larger: number, reml: boolean, { map }: Pick<FitLink, "map">): void {
    this.links.push({ smaller: this.indexOf(smaller, reml), larger: this.indexOf(larger, reml), map });
  }

  /** Makes room in the record, and says where. */
  reserve(count = 1): number {
    this.width += count;
    return this.width - count;
  }

  placeOf(design: number, reml: boolean): number {
    return this.fits[this.indexOf(design, reml)].place;
  }

  program(quadrature: number): Program {
    const size = (fit: number) => this.shapes[this.fits[fit].design].parameters;
    const links = this.links.toSorted((a, b) => size(a.larger) - size(b.larger) || size(a.smaller) - size(b.smaller));
    return { fits: this.fits, links, width: this.width, quadrature };
  }

  private indexOf(design: number, reml: boolean): number {
    return this.fits.findIndex((fit) => fit.design === design && fit.reml === reml);
  }
}
