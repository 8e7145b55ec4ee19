/** The kernel's families: the distribution of each row's outcome, given its linear predictor η. */
import { FAMILY_NAME_NAMES, type FamilyName, LINK_NAME_NAMES, type LinkName } from "../../build/models.bindings.ts";
import { type ModelsHeap, withModels } from "../binaries/models.ts";
import type { Pointer } from "../kernel.ts";
import type { BlockMatrix } from "../matrices.ts";
import { type InputHeap, Upload } from "./upload.ts";

export type { FamilyName, LinkName };

/** A `Design` is one. */
export interface FamilyInput {
  n: number;
  family: FamilyName;
  /** Only the families of proportions and categories have a choice. Default: logit. */
  link?: LinkName;
  /** Of an ordinal outcome, in order. The outcome counts them from 0. */
  categories?: readonly string[] | null;
  /** The matrix must have full rank. */
  zero?: { kind: "zero" | "hurdle"; matrix: BlockMatrix } | null;
  /** Trials for the binomial kinds, whose outcome is a proportion; precisions for the normal kinds; or else repeated rows. */
  weights?: Float64Array | null;
}

/** A row's loss ℓ is minus its log density. Primes are derivatives in η, and a stands for the family's parameters. */
export interface RowExpansion {
  loss: Float64Array;
  /** ℓ′ and the observed ℓ″. */
  first: Float64Array;
  second: Float64Array;
  /** ∂ℓ/∂a and ∂ℓ′/∂a, for each parameter. */
  lossBy: Float64Array[];
  firstBy: Float64Array[];
  /** Σ ∂²ℓ/∂a∂aᵀ over the rows. */
  hessian: Float64Array;
}

type Rows = ArrayLike<number>;

export interface RowDistribution {
  /** With every constant, and with the rows' weights. */
  logDensities(outcome: Rows, predictor: Rows): Float64Array;
  expansion(outcome: Rows, predictor: Rows): RowExpansion;
  /** P(Y ≤ value), or with `strictly` P(Y < value). */
  cdfs(values: Rows, predictor: Rows, strictly?: boolean): Float64Array;
  means(predictor: Rows): Float64Array;
  variances(predictor: Rows): Float64Array;
  /** A new outcome, from the generator that the three integers name. */
  draws(predictor: Rows, seed: number, stream?: number, index?: number): Float64Array;
}

/** A `FamilySpecification`. */
export function uploadFamily(heap: InputHeap, upload: Upload, input: FamilyInput): Pointer {
  const { family, link = "logit", categories, zero, n } = input;
  const [name, linkName] = [FAMILY_NAME_NAMES.indexOf(family), LINK_NAME_NAMES.indexOf(link)];
  if (name < 0 || linkName < 0) throw new Error(`The kernel has no family ${family} with the link ${link}.`);
  const specification = heap.exports.newFamilySpecification(name, linkName, categories?.length ?? 2);
  if (zero) heap.exports.addZeroPart(specification, upload.matrix(zero.matrix, n), zero.kind === "hurdle");
  return specification;
}

/** A `Family` over the rows in their own order. Without an `outcome`, it gives all but likelihoods. */
export function uploadDistribution(
  heap: ModelsHeap,
  upload: Upload,
  input: FamilyInput,
  parameters: Rows,
  outcome?: Rows,
): Pointer {
  const family = heap.exports.newFamily(
    uploadFamily(heap, upload, input),
    input.n,
    upload.array(input.weights ?? null),
    heap.vector(parameters),
    outcome ? heap.vector(outcome) : 0,
  );
  if (!family) throw new Error(`This ${input.family} family does not have ${parameters.length} parameters.`);
  return family;
}

/**
 * The `parameters` are σ (Gaussian, lognormal), the shape (gamma), the precision (beta), 1/precision (beta-binomial),
 * 1/θ (negative binomial), φ (negative-binomial-1) or the thresholds (ordinal); and then any zero part's coefficients.
 */
export function rowDistribution(input: FamilyInput, parameters: Rows): RowDistribution {
  type Work = (heap: ModelsHeap, family: Pointer, predictor: Pointer) => Pointer;
  const run = (predictor: Rows, outcome: Rows | undefined, work: Work): Float64Array =>
    withModels((heap) => {
      const family = uploadDistribution(heap, new Upload(heap), input, parameters, outcome);
      return heap.readVector(work(heap, family, heap.vector(predictor)));
    });
  return {
    logDensities: (outcome, predictor) =>
      run(predictor, outcome, (heap, family, rows) => heap.exports.rowLosses(family, rows)).map((loss) => -loss),
    expansion(outcome, predictor) {
      const all = run(predictor, outcome, (heap, family, rows) => heap.exports.rowExpansion(family, rows));
      const { n } = input;
      const count = parameters.length;
      const columns = Array.from({ length: 3 + 2 * count }, (_, j) => all.subarray(j * n, (j + 1) * n));
      const [loss, first, second, ...by] = columns;
      const hessian = all.subarray(columns.length * n);
      return { loss, first, second, lossBy: by.slice(0, count), firstBy: by.slice(count), hessian };
    },
    cdfs: (values, predictor, strictly = false) =>
      run(predictor, undefined, (heap, family, rows) =>
        heap.exports.rowCdfs(family, rows, heap.vector(values), strictly),
      ),
    means: (predictor) => run(predictor, undefined, (heap, family, rows) => heap.exports.rowMeans(family, rows)),
    variances: (predictor) =>
      run(predictor, undefined, (heap, family, rows) => heap.exports.rowVariances(family, rows)),
    draws: (predictor, seed, stream = 0, index = 0) =>
      run(predictor, undefined, ({ exports }, family, rows) =>
        exports.rowDraws(family, rows, exports.newRandom(seed, stream, index)),
      ),
  };
}
