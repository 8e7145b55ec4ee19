/** Sum and polynomial coding of a factor, as R's contr.sum and contr.poly. */
import type { Contrasts } from "../table/column.ts";
import { tooLarge } from "../table/limits.ts";
import type { CodedVariable } from "./design.ts";
import { formulaLimits } from "./limits.ts";
import { orthonormalPolynomials } from "./transforms.ts";

const degreeNames = ["linear", "quadratic", "cubic"];

/** Null for treatment coding, whose columns are indicators. */
export function codingOf(levels: string[], contrasts: Contrasts = "treatment"): CodedVariable["coding"] {
  if (contrasts === "treatment") return null;
  const most = contrasts === "poly" ? formulaLimits.polynomialDegree + 1 : formulaLimits.fixedColumns;
  if (levels.length > most)
    throw tooLarge(`A factor with ${contrasts} contrasts`, most, "level", "Give it treatment coding.");
  const last = levels.length - 1;
  if (contrasts === "poly") {
    const columns = orthonormalPolynomials(Float64Array.from(levels.keys()), last);
    return { names: columns.map((_, degree) => degreeNames[degree] ?? `degree ${degree + 1}`), columns };
  }
  const coded = levels.slice(0, last);
  return {
    names: coded.map((level) => `${level} - mean`),
    columns: coded.map((_, own) =>
      Float64Array.from(levels, (_, level) => Number(level === own) - Number(level === last)),
    ),
  };
}
