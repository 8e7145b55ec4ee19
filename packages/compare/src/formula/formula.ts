/** A formula as lists of fixed terms, random terms and offsets. */
import { OckhamError } from "@ockham/core-wasm";
import { tooLarge } from "../table/limits.ts";
import { listed, quoted } from "../wording.ts";
import { type Budget, expandTerms, type Term, type TermList, toTerm, toVariable, type Variable } from "./algebra.ts";
import { type Chain, columnsOf, type Expression, walk } from "./expression.ts";
import { formulaLimits } from "./limits.ts";
import { parseExpression, parseSides } from "./parser.ts";
import { syntaxError } from "./tokens.ts";

/** One random term, such as `(1 + x | g)`. */
export interface RandomSpecification extends TermList {
  group: Term;
  /** False for `||`. */
  correlated: boolean;
}

/** A parsed formula. Its own `intercept` and `terms` are the fixed part. */
export interface Formula extends TermList {
  /** As the user wrote it. */
  text: string;
  outcome: Variable;
  /** What stands inside each `offset()`. */
  offsets: Variable[];
  random: RandomSpecification[];
}

/** Parses and expands a formula. `realName` gives the data's own spelling of each column. */
export function parseFormula(text: string, realName?: (name: string) => string): Formula {
  const { left, right } = parseSides(text);
  if (realName) {
    const rename = (node: Expression) => {
      if (node.kind === "name") node.name = realName(node.name);
    };
    walk(left, rename);
    walk(right, rename);
  }
  const budget = { steps: formulaLimits.expansionSteps };
  const offsets: Variable[] = [];
  const random: RandomSpecification[] = [];
  const { intercept, terms } = expandTerms(text, right, budget, (summand) => {
    if (summand.kind === "call" && summand.name === "offset") {
      const offset = toVariable(summand.inputs[0]);
      if (!offsets.some((other) => other.text === offset.text)) offsets.push(offset);
      return true;
    }
    if (summand.kind !== "parentheses" || !isBar(summand.inner)) return false;
    for (const term of expandBar(text, summand.inner, budget)) random.push(term);
    if (random.length <= formulaLimits.randomTerms) return true;
    throw tooLarge("The formula", formulaLimits.randomTerms, "random term", "Use fewer.");
  });
  return { text, outcome: toVariable(left), intercept, terms, offsets, random };
}

function isBar(node: Expression): node is Chain {
  return node.kind === "chain" && node.rest[0].operator[0] === "|";
}

/** `(x | a/b)` stands for `(x | b:a) + (x | a)`, in lme4's order. */
function expandBar(source: string, { first, rest }: Chain, budget: Budget): RandomSpecification[] {
  const { operator, operand, at } = rest[0];
  if (rest.length > 1)
    throw syntaxError(source, rest[1].at, "A random term has one bar. For nesting, write (1 | a/b).");
  const { intercept, terms } = expandTerms(source, first, budget);
  if (!intercept && terms.length === 0) {
    throw syntaxError(source, at, "This random term has no effects. Write 1 or a slope before the bar.");
  }
  let groups = expandTerms(source, operand, budget).terms;
  if (groups.length === 0) throw syntaxError(source, operand.at, "Name the grouping column after the bar.");
  let nested = false;
  walk(operand, (node) => {
    nested ||= node.kind === "chain" && node.rest[0].operator === "/";
  });
  if (nested) groups = groups.map((group) => toTerm(group.variables.toReversed())).reverse();
  return groups.map((group) => ({ intercept, terms, group, correlated: operator === "|" }));
}

/** The expressions in some terms, added to `found`. */
export function expressionsOf(terms: readonly Term[], found: Expression[] = []): Expression[] {
  for (const term of terms) for (const variable of term.variables) found.push(variable.expression);
  return found;
}

/** Everything on a formula's right side that reads the data, added to `found`. */
export function predictorExpressions({ terms, offsets, random }: Formula, found: Expression[] = []): Expression[] {
  expressionsOf(terms, found);
  for (const term of random) expressionsOf([term.group], expressionsOf(term.terms, found));
  for (const offset of offsets) found.push(offset.expression);
  return found;
}

/** The distinct columns that a formula reads, the outcome's first. */
export function formulaColumns(text: string): string[] {
  const formula = parseFormula(text);
  return columnsOf(predictorExpressions(formula, [formula.outcome.expression]));
}

/** A term as a formula spells it. */
export function printTerm(term: Term): string {
  return term.variables.reduce((text, variable) => (text ? `${text}:${variable.text}` : variable.text), "");
}

/** A random term as a formula spells it, such as `(1 + x | g)`. */
export function printRandomTerm({ intercept, terms, correlated, group }: RandomSpecification): string {
  return `(${[intercept ? "1" : "0", ...terms.map(printTerm)].join(" + ")} ${correlated ? "|" : "||"} ${printTerm(group)})`;
}

/** The formula written out term by term. */
export function printFormula({ outcome, intercept, terms, offsets, random }: Formula): string {
  const constant = intercept ? (terms.length > 0 ? [] : ["1"]) : ["0"];
  const others = [...offsets.map((offset) => `offset(${offset.text})`), ...random.map(printRandomTerm)];
  return `${outcome.text} ~ ${[...constant, ...terms.map(printTerm), ...others].join(" + ")}`;
}

/** Equal for terms with the same variables in any order. */
export function termKey(term: Term): string {
  return term.variables
    .map((variable) => variable.text)
    .sort()
    .join(":");
}

/** The formula's fixed term that `wanted` names, by its label or as a formula would (`b:a` for `a:b`), if any. */
export function findTerm({ terms }: TermList, wanted: string): Term | undefined {
  const labelled = terms.find((term) => term.label === wanted);
  if (labelled) return labelled;
  const named = expandTerms(wanted, parseExpression(wanted), { steps: formulaLimits.expansionSteps }).terms;
  if (named.length !== 1) return undefined;
  const key = termKey(named[0]);
  const alike = terms.filter((term) => termKey(term).toLowerCase() === key.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((term) => termKey(term) === key);
}

/** As `findTerm`, but a term that the formula lacks is refused with `unknown-term`. */
export function requireTerm(formula: Formula, wanted: string): Term {
  const term = findTerm(formula, wanted);
  if (term) return term;
  const terms = formula.terms.length > 0 ? ` Its terms are ${listed(formula.terms.map(({ label }) => label))}.` : "";
  throw new OckhamError("unknown-term", `${formula.text} has no fixed term ${quoted(wanted)}.${terms}`);
}
