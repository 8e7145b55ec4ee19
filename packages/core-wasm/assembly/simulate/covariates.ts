/** Covariates that are drawn anew, and the columns of model matrices that follow them. */
import { Indices, Vector } from "../linalg/vector";
import { addScaled, multiplyElements } from "../linalg/vector-math";
import { drawBinomial } from "../random/counts";
import { Random } from "../random/random";

export enum SourceName {
  Normal,
  Uniform,
  Binary,
}

/** Independent standard draws, one for each row or for each unit. */
export class Source {
  constructor(
    private name: SourceName,
    private probability: f64,
    private count: i32,
    /** Each row's unit, or −1 where it is missing; null if the rows are the units. */
    private codes: Indices | null,
  ) {}

  /** A new vector over the rows. */
  draw(random: Random): Vector {
    const padded = Vector.uninitialized(this.count + 1);
    const draws = padded.slice(1, this.count);
    padded[0] = NaN;
    if (this.name === SourceName.Normal) random.fillNormal(draws);
    else if (this.name === SourceName.Uniform) for (let i = 0; i < this.count; i++) draws[i] = random.uniform();
    else for (let i = 0; i < this.count; i++) draws[i] = drawBinomial(random, 1, this.probability);
    const codes = this.codes;
    if (!codes) return draws;
    const byRow = Vector.uninitialized(codes.length);
    for (let i = 0; i < codes.length; i++) byRow[i] = padded[codes[i] + 1];
    return byRow;
  }
}

/** shift + Σ loading · source; or, if `above` is a number, 1 where that sum exceeds it and 0 elsewhere. */
export class Covariate {
  constructor(
    public values: Vector,
    public shift: f64,
    public loadings: Vector,
    public above: f64,
  ) {}
}

/** A column that is `base` times some covariates, which may repeat. */
export class Product {
  constructor(
    public column: Vector,
    public base: Vector,
    public factors: Indices,
  ) {}
}

export class Covariates {
  sources: Source[] = [];
  covariates: Covariate[] = [];
  products: Product[] = [];

  /** Renews every covariate and every product, in place. */
  draw(random: Random): void {
    const mark = Arena.mark();
    const covariates = this.covariates;
    for (let j = 0; j < covariates.length; j++) covariates[j].values.fill(covariates[j].shift);
    for (let s = 0; s < this.sources.length; s++) {
      const draws = this.sources[s].draw(random);
      for (let j = 0; j < covariates.length; j++) {
        if (covariates[j].loadings[s] !== 0) addScaled(covariates[j].values, covariates[j].loadings[s], draws);
      }
      Arena.release(mark);
    }
    for (let j = 0; j < covariates.length; j++) {
      const values = covariates[j].values;
      const above = covariates[j].above;
      if (!isNaN(above))
        for (let i = 0; i < values.length; i++) if (!isNaN(values[i])) values[i] = <f64>(values[i] > above);
    }
    for (let p = 0; p < this.products.length; p++) {
      const column = this.products[p].column.copyFrom(this.products[p].base);
      const factors = this.products[p].factors;
      for (let f = 0; f < factors.length; f++) multiplyElements(column, column, covariates[factors[f]].values);
    }
  }
}
