/** The parts that follow a formula's main one, as in `y ~ x; zero ~ z`. */
import { quoted, suggestion } from "../wording.ts";
import { type Budget, expandTerms, type Term, type TermList, toVariable, type Variable } from "./algebra.ts";
import { isBar, walk } from "./expression.ts";
import type { WrittenPart } from "./parser.ts";
import { syntaxError } from "./tokens.ts";

/** The ways in which residuals can be correlated within a block. */
export const residualStructures = ["cs", "ar1", "toep", "us", "car1"] as const;

/** `residual ~ ar1(visit | id)`. */
export interface ResidualSpecification {
  structure: (typeof residualStructures)[number];
  /** Null for `cs(1 | id)`, which needs no times. */
  time: Variable | null;
  /** It has no variables in `ar1(time | 1)`, where all rows are one series. */
  block: Term;
}

/** The log odds of an extra zero (`zero ~ x`), or of any zero (`hurdle ~ x`). */
export interface ZeroSpecification extends TermList {
  kind: "zero" | "hurdle";
}

export interface Parts {
  residual: ResidualSpecification | null;
  /** The terms in which the log of the residual SD is linear. */
  sigma: TermList | null;
  zero: ZeroSpecification | null;
}

const partNames = ["residual", "sigma", "zero", "hurdle"];

export function readParts(source: string, written: WrittenPart[], budget: Budget): Parts {
  const parts: Parts = { residual: null, sigma: null, zero: null };
  for (const part of written) {
    const name = part.name.toLowerCase();
    if (!partNames.includes(name)) {
      const meant = {
        correlation: "residual ~ ar1(time | id)",
        repeated: "residual ~ us(time | id)",
        weights: "sigma ~ group",
        dispformula: "sigma ~ group",
      }[name];
      if (typeof meant === "string") throw syntaxError(source, part.at, `This part is written as ; ${meant}.`);
      throw syntaxError(source, part.at, `A formula has no part ${quoted(part.name)}. ${suggestion(partNames, name)}`);
    }
    const slot = name === "hurdle" ? "zero" : (name as keyof Parts);
    if (parts[slot]) {
      const which = slot === "zero" ? "zero or hurdle" : slot;
      throw syntaxError(source, part.at, `A formula has one ${which} part at most. Keep one, or join their terms.`);
    }
    if (slot === "residual") parts.residual = readResidual(source, part, budget);
    else if (slot === "sigma") parts.sigma = readTerms(source, part, budget);
    else parts.zero = { ...readTerms(source, part, budget), kind: name as ZeroSpecification["kind"] };
  }
  return parts;
}

function readTerms(source: string, { name, right }: WrittenPart, budget: Budget): TermList {
  walk(right, (node) => {
    if (!isBar(node) && !(node.kind === "call" && node.name === "offset")) return;
    throw syntaxError(source, node.at, `The ${name} part takes fixed terms only, with no random term or offset.`);
  });
  const list = expandTerms(source, right, budget);
  if (list.intercept || list.terms.length > 0) return list;
  throw syntaxError(source, right.at, `The ${name} part has no terms. Write ${name} ~ 1, or leave the part out.`);
}

function readResidual(source: string, { right }: WrittenPart, budget: Budget): ResidualSpecification {
  const structure = residualStructures.find((name) => right.kind === "call" && right.name === name);
  const bar = right.kind === "call" && right.settings.hom === undefined ? right.inputs[0] : right;
  if (!structure || bar === right || !isBar(bar) || bar.rest.length > 1 || bar.rest[0].operator !== "|") {
    const choices = residualStructures.join(", ");
    throw syntaxError(source, right.at, `Write the residual part as ar1(time | id), with one of ${choices}.`);
  }
  const times = expandTerms(source, bar.first, budget).terms.flatMap(({ variables }) => variables);
  if (times.length > 1 || (times.length === 0 && structure !== "cs")) {
    throw syntaxError(source, bar.first.at, `Name one column of times before the bar, as in ${structure}(visit | id).`);
  }
  // The blocks of school/pupil are the pupils.
  const block = expandTerms(source, bar.rest[0].operand, budget).terms;
  const whole = bar.rest[0].operand.kind === "number" && bar.rest[0].operand.value === 1;
  const finest = whole ? { label: "the series", variables: [] } : block.at(-1);
  if (!finest || !block.every(({ variables }) => variables.every((each) => finest.variables.includes(each)))) {
    throw syntaxError(
      source,
      bar.rest[0].operand.at,
      "Name one grouping after the bar, such as id or school/id, or 1 for a single series.",
    );
  }
  return { structure, time: times[0] ? toVariable(times[0].expression) : null, block: finest };
}
