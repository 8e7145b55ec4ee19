/** The one fitter, from a design to a model. */

import type { SearchOptions } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { isLinear } from "../formula/family.ts";
import { fitGeneralized, type GeneralizedOptions } from "./fit-generalized.ts";
import { fitLinear } from "./fit-linear.ts";
import type { Model } from "./model.ts";

export interface FitDesignOptions extends SearchOptions, GeneralizedOptions {
  reml: boolean;
}

export function fitDesign(design: Design, options: FitDesignOptions): Model {
  return (isLinear(design) ? fitLinear : fitGeneralized)(design, options.reml, options);
}
