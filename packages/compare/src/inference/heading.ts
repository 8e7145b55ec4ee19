/** What every reading of one model says first: which model it is, and how it was fitted. */
import type { Model } from "../fit/model.ts";
import { type FamilyFields, familyFields } from "../formula/family.ts";
import type { Note } from "../notes.ts";

/** The model that a result is about. */
export interface ModelHeading extends FamilyFields {
  formula: string;
  /** The formula's left side. */
  outcome: string;
  /** The level that counts as a success, where a binomial outcome is a factor. */
  success: string | null;
  mixed: boolean;
  /** Whether a residual or sigma part lets the residuals be correlated, or differ in SD. */
  structuredResiduals: boolean;
  reml: boolean;
  /** The nodes of adaptive quadrature; 1 is the Laplace approximation, or an exact likelihood. */
  quadrature: number;
  n: number;
  notes: Note[];
}

export function headingOf({ formula, reml, quadrature, n, notes, design }: Model): ModelHeading {
  const success = design.outcomeLevels?.[1] ?? null;
  return {
    formula,
    outcome: design.outcomeName,
    success,
    ...familyFields(design),
    mixed: design.random.length > 0,
    structuredResiduals: design.residual !== null,
    reml,
    quadrature,
    n,
    notes: [...notes],
  };
}

/** The coverage of intervals. */
export interface LevelOption {
  /** Between 0 and 1. Default: 0.95. */
  level?: number;
}
