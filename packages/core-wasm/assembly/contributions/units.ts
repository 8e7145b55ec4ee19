/**
 * A model's log-likelihood and its scores at given parameters, split over independent units that each hold whole
 * clusters. At the modes û a unit has ℓ = −Σ loss − ½‖û‖² − ½ log|ΛᵀZᵀWZΛ + I|, over its own rows and clusters, plus any
 * correction by quadrature. The scores are those of Laplace's approximation with the modes held, and so are exact in a
 * Gaussian model.
 */
import { Expansion, Want } from "../families/expansion";
import { Family } from "../families/family";
import { Auxiliary } from "../glm/auxiliary";
import { Chain } from "../glm/chain";
import { Leverage } from "../glm/leverage";
import { Modes } from "../glm/modes";
import { Quadrature } from "../glm/quadrature";
import { backSubstitute, solveTransposed } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { multiplySubtract, times } from "../linalg/stack-math";
import { Indices, Vector } from "../linalg/vector";
import { addScaled, multiplyElements, pick, scale, scatterAdd } from "../linalg/vector-math";
import { Structure } from "../mixed/structure";
import { Solved, Sweep } from "../mixed/sweep";
import { Point } from "../optimize/point";

export class Contributions extends Sweep {
  /** Of all the rows. NaN where the modes could not be found. */
  deviance: f64 = NaN;
  /** After `split`: each row's ∂ℓ/∂η, in the data's order. */
  rowScores: Vector = Vector.uninitialized(0);
  /** And a row for each unit: its ℓ, its ∂ℓ/∂φ for each of the structure's parameters, and its ∂ℓ/∂a for the family's. */
  byUnit: Matrix = Matrix.uninitialized(0, 0);
  private modes: Modes;
  private quadrature: Quadrature | null = null;
  private leverage: Leverage | null = null;
  /** The given parameters are this times the family's own, which it has standardised. */
  private toGiven: Matrix;
  private unitOfRow: Indices = Indices.uninitialized(0);

  /** `family` is over the sorted rows, with its outcome. `known` is the offset plus Xβ, in the data's order. */
  constructor(
    private structure: Structure,
    family: Family,
    parameters: Vector,
    known: Vector,
    point: Point,
    nodes: i32,
  ) {
    super();
    const toGiven = family.standardize();
    const auxiliary = new Auxiliary(family);
    const modes = new Modes(structure, auxiliary);
    this.toGiven = toGiven;
    this.modes = modes;
    family.prepare();
    backSubstitute(toGiven, parameters);
    family.setParameters(parameters);
    pick(modes.known, known, structure.order);
    if (modes.find(point, auxiliary, true)) this.integrate(point, nodes);
  }

  private integrate(point: Point, nodes: i32): void {
    const modes = this.modes;
    this.deviance = modes.penalizedLoss + modes.system.logDetRandom;
    if (nodes < 2 || !modes.mixed) return;
    const quadrature = new Quadrature(new Chain(this.structure.stages), nodes);
    this.quadrature = quadrature;
    this.deviance += quadrature.correction(modes, point);
  }

  /** `units` numbers each of the data's rows. False where groupings are crossed, so that no unit stands alone. */
  split(units: Indices, count: i32): bool {
    const structure = this.structure;
    const modes = this.modes;
    if (structure.crossed.length || isNaN(this.deviance)) return false;
    const order = structure.order;
    this.unitOfRow = order ? units.picked(order) : units;
    this.byUnit = Matrix.zeros(count, 1 + structure.parameters.length + this.toGiven.rows);
    this.rowScores = Vector.uninitialized(structure.rows);
    for (let i = 0; i < structure.rows; i++) this.rowScores[order ? order[i] : i] = -modes.expansion.first[i];
    this.subtractRows(modes.expansion.loss.clone(), this.byUnit.column(0));
    if (modes.mixed) {
      const root = modes.solvedSystem().root;
      this.wantsInverse = true;
      this.leverage = new Leverage(modes.system);
      this.run(modes.system.batches, null, root.residualWeights(root.solve()), null);
    }
    this.addFamilyScores();
    return true;
  }

  /** A cluster adds −½‖u‖² − log|L| to ℓ, and ½(uᵀEₐu − tr(AEₐ)) to the score of φₐ. */
  protected visit(solved: Solved): void {
    const batch = solved.batch;
    const quadrature = this.quadrature;
    if (batch.children.length === 0) this.leverage!.readLeaf(batch, solved.inverse!, solved.linkInverse!);
    const entries = batch.stage.factor.entries;
    // A, as in `Sensitivity`.
    const half = times(batch.inverseFactor, batch.scaled);
    if (solved.laterVariance) multiplySubtract(half, solved.laterVariance!, batch.inverseFactor);
    const information = times(batch.inverseFactor.transposed(), half);
    const u = solved.spherical;
    for (let lane = 0, node = batch.first; lane < batch.count; lane++, node++) {
      const unit = this.unitOfRow[batch.stage.rowStarts[node]];
      let value = quadrature && !solved.parent ? quadrature.logRatios[node] : 0;
      for (let j = 0; j < batch.own; j++)
        value += Math.log(batch.inverseFactor.element(j, j)[lane]) - 0.5 * u.element(j, 0)[lane] ** 2;
      this.byUnit.add(unit, 0, value);
      for (let e = 0; e < entries.length; e++) {
        const row = entries[e].row;
        const column = entries[e].column;
        const excess = u.element(row, 0)[lane] * u.element(column, 0)[lane] - information.element(row, column)[lane];
        this.byUnit.add(unit, 1 + entries[e].parameter, row === column ? excess / 2 : excess);
      }
    }
  }

  /** A row adds −∂loss/∂a − ½h ∂w/∂a, for its weight w and its leverage h on the log-determinant. */
  private addFamilyScores(): void {
    const iterate = this.modes.iterate;
    const leverage = this.leverage;
    const count = this.toGiven.rows;
    const expansion = new Expansion(this.structure.rows, count, Want.Gradient | (leverage ? Want.Mixed : 0));
    const scores = this.byUnit.block(0, this.byUnit.columns - count, this.byUnit.rows, count);
    iterate.family.evaluate(expansion, iterate.predictor);
    for (let k = 0; k < count; k++) {
      const losses = expansion.lossBy.column(k);
      if (leverage) {
        const slopes = expansion.secondBy.column(k);
        addScaled(losses, 0.5, multiplyElements(slopes, slopes, leverage.values));
      }
      this.subtractRows(losses, scores.column(k));
    }
    const byParameter = scores.transposed();
    solveTransposed(this.toGiven, byParameter);
    scores.copyFrom(byParameter.transposed());
  }

  /** Destroys `values`. */
  private subtractRows(values: Vector, sums: Vector): void {
    scale(values, -1);
    scatterAdd(values, this.unitOfRow, sums);
  }
}
