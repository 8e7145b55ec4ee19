/** The list of correlation structures. */
import { Autoregressive } from "./ar1";
import { ContinuousAutoregressive } from "./car1";
import { Correlation } from "./correlation";
import { CompoundSymmetry } from "./cs";
import { Uncorrelated } from "./diag";
import { Toeplitz } from "./toep";
import { Unstructured } from "./us";

export enum CorrelationKind {
  Us,
  Diag,
  Cs,
  AR1,
  Toep,
  CAR1,
}

/** `size` is the most rows of a block for `cs`, and the number of times for `toep` and `us`. */
export function chooseCorrelation(kind: CorrelationKind, size: i32): Correlation {
  if (kind === CorrelationKind.Us) return new Unstructured(size);
  if (kind === CorrelationKind.Cs) return new CompoundSymmetry(size);
  if (kind === CorrelationKind.AR1) return new Autoregressive();
  if (kind === CorrelationKind.Toep) return new Toeplitz(size);
  if (kind === CorrelationKind.CAR1) return new ContinuousAutoregressive();
  return new Uncorrelated();
}
