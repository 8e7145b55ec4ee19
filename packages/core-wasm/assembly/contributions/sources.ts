/** Moves a linear model from its optimum along each independent source of error in its variances. */
import { Matrix } from "../linalg/matrix";
import { dot, scale } from "../linalg/vector-math";
import { LinearModel } from "../mixed/linear-model";
import { Satterthwaite } from "../mixed/satterthwaite";
import { Chart } from "../optimize/chart";

export class Sources {
  /** The root of 2H⁻¹, for the deviance's Hessian H in the chart: each column is one standard error long. */
  root: Matrix;
  private chart: Chart;

  constructor(private model: LinearModel) {
    this.chart = new Chart(model.current!, model.parameters);
    this.root = new Satterthwaite(model, true).sources;
  }

  /** Takes a step of this length in the chart, and returns it in standard errors. */
  move(source: i32, length: f64): f64 {
    const step = this.root.column(source).clone();
    const share = length / Math.sqrt(dot(step, step));
    scale(step, share);
    this.model.evaluate(this.chart.at(step));
    return share;
  }
}
