/** A choice of family, link and zero part, from which the family of any order of the rows is made. */
import { Matrix } from "../linalg/matrix";
import { Indices, Vector } from "../linalg/vector";
import { pick } from "../linalg/vector-math";
import { Beta } from "./beta";
import { BetaBinomial } from "./beta-binomial";
import { Binomial, LogitBinomial } from "./binomial";
import { paddedMatrix } from "./expansion";
import { Family } from "./family";
import { Gamma } from "./gamma";
import { Cloglog } from "./links/cloglog";
import { ProbabilityLink } from "./links/link";
import { Logit } from "./links/logit";
import { Probit } from "./links/probit";
import { NegativeBinomial } from "./negative-binomial";
import { NegativeBinomial1 } from "./negative-binomial-1";
import { Gaussian, Lognormal } from "./normal";
import { Ordinal } from "./ordinal";
import { LogitOrdinal } from "./ordinal-logit";
import { Poisson } from "./poisson";
import { FamilyMaker, ZeroPart } from "./zero-part";

export enum FamilyName {
  Gaussian,
  Lognormal,
  Gamma,
  Beta,
  Binomial,
  BetaBinomial,
  Poisson,
  NegativeBinomial,
  NegativeBinomial1,
  Ordinal,
}

export enum LinkName {
  Identity,
  Log,
  Logit,
  Probit,
  Cloglog,
}

export class FamilySpecification extends FamilyMaker {
  /** The zero part's model matrix, of full rank and in the data's order of rows; null if there is no such part. */
  zeroMatrix: Matrix | null = null;
  /** Whether that part is a hurdle, rather than extra zeros. */
  hurdle: bool = false;

  /** Only the families of proportions and categories read `link`, and only the ordinal one `categories`. */
  constructor(
    public name: FamilyName,
    public link: LinkName,
    public categories: i32,
  ) {
    super();
  }

  /** The family whose row i is the data's row order[i]. Null keeps the order, and null weights are ones. */
  over(rows: i32, weights: Vector | null, order: Indices | null): Family {
    const sorted = weights ? pick(Vector.zeros(rows), weights, order) : Vector.zeros(rows).fill(1);
    const given = this.zeroMatrix;
    if (!given) return this.make(sorted);
    const matrix = paddedMatrix(rows, given.columns);
    for (let j = 0; j < given.columns; j++) pick(matrix.column(j), given.column(j), order);
    return new ZeroPart(this.make(sorted), this, matrix, this.hurdle);
  }

  /** Without the zero part. A name that is missing here traps. */
  make(weights: Vector): Family {
    switch (this.name) {
      case FamilyName.Gaussian:
        return new Gaussian(weights);
      case FamilyName.Lognormal:
        return new Lognormal(weights);
      case FamilyName.Gamma:
        return new Gamma(weights);
      case FamilyName.Beta:
        return new Beta(weights, this.probabilityLink());
      case FamilyName.Binomial:
        return this.link === LinkName.Logit
          ? new LogitBinomial(weights)
          : new Binomial(weights, this.probabilityLink());
      case FamilyName.BetaBinomial:
        return new BetaBinomial(weights, this.probabilityLink());
      case FamilyName.Poisson:
        return new Poisson(weights);
      case FamilyName.NegativeBinomial:
        return new NegativeBinomial(weights);
      case FamilyName.NegativeBinomial1:
        return new NegativeBinomial1(weights);
      case FamilyName.Ordinal:
        return this.link === LinkName.Logit
          ? new LogitOrdinal(weights, this.categories)
          : new Ordinal(weights, this.probabilityLink(), this.categories);
    }
    return unreachable();
  }

  private probabilityLink(): ProbabilityLink {
    if (this.link === LinkName.Logit) return new Logit();
    if (this.link === LinkName.Probit) return new Probit();
    if (this.link === LinkName.Cloglog) return new Cloglog();
    return unreachable();
  }
}
