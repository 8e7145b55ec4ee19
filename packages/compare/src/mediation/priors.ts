/** The priors of a candidate: scaled to the data or on the unit scale, with the user's own in their place. */
import type { RegressionPriors } from "@ockham/core-wasm";
import { halfNormal, locationPrior, normal, scalePrior } from "../bayes/distributions.ts";
import { dispersionPrior, PriorBook, reachOf, thresholdPriors } from "../bayes/priors.ts";
import { sdOf } from "../sums.ts";
import { descriptorOf } from "./families.ts";
import type { MediationModel, ModelEquation } from "./model.ts";

export interface ModelPriors {
  equations: RegressionPriors[];
  /** 0 where no slopes are correlated. */
  lkjShape: number;
  book: PriorBook;
}

export function priorsOf({ specification, equations }: MediationModel): ModelPriors {
  const book = new PriorBook(specification.prior);
  const each = equations.map((equation) => equationPriors(equation, specification.priors === "unit", book));
  const correlated = !specification.independentSlopes && equations.flatMap(({ slopes }) => slopes).length > 1;
  const lkj = correlated && book.choose(["correlations"], "correlation", { name: "lkj", numbers: [2] });
  return { equations: each, lkjShape: lkj ? lkj.numbers[0] : 0, book };
}

function equationPriors({ response, terms, names, kernel }: ModelEquation, unit: boolean, book: PriorBook) {
  const reach = reachOf(kernel.regression);
  const { centre, width, thresholds } = reach;
  const widths = terms.map((term, c) => (c === 0 ? width : width / sdOf(term.values)));
  const locations = terms.map(({ name }, c) => {
    const fallback = c > 0 ? normal(0, unit ? 1 : widths[c]) : unit ? normal(0, 2.5) : normal(centre, width);
    return locationPrior(book.choose([name], "location", fallback, c > 0 || unit ? "" : ", at the predictors' means"));
  });
  const scales = [0, ...kernel.slopes].map((column, k) =>
    scalePrior(book.choose([names.sds[k]], "positive", halfNormal(unit ? 1 : widths[column] / 2)), 1),
  );
  const { dispersion } = descriptorOf(response.family);
  if (dispersion) {
    const rate = dispersion.name === "precision" ? 0.1 : 1;
    const onUnitScale = dispersion.name === "sigma" ? halfNormal(1) : { name: "exponential", numbers: [rate] };
    scales.push(dispersionPrior(book, names.auxiliaries[0], kernel.regression, reach, unit ? onUnitScale : undefined));
  } else if (thresholds.length > 0) {
    const count = thresholds.length;
    const evenly = thresholds.map((_, k) => (count === 1 ? 0 : (2 * k) / (count - 1) - 1));
    const remark = unit ? ", about places from -1 to 1" : ", about the observed cumulative log odds";
    const chosen = book.choose(["thresholds"], "thresholds", normal(0, unit ? 1.5 : width), remark);
    locations.push(...thresholdPriors(chosen, unit ? evenly : thresholds, locations[0]));
  }
  return { locations, interceptAtMeans: !unit, scales };
}
