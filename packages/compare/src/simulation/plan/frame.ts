/** Puts together a condition's rows and formulas, and refuses those that do not suit each other. */

import { requireSameOutcome } from "../../comparison/guards.ts";
import { isCount } from "../../fit/draw.ts";
import { buildDesigns } from "../../formula/build-designs.ts";
import type { Family } from "../../formula/design.ts";
import { columnsOf } from "../../formula/expression.ts";
import { checkedFamilies } from "../../formula/family.ts";
import { type Formula, parseFormula, predictorExpressions } from "../../formula/formula.ts";
import { Frame } from "../../formula/frame.ts";
import { pairOf } from "../../formula/outcome.ts";
import type { Note } from "../../notes.ts";
import { asNumbers, type Column, numberColumn } from "../../table/column.ts";
import { matchName } from "../../table/names.ts";
import type { Table } from "../../table/table.ts";
import { tableOf } from "../../table/table.ts";
import { foldCase } from "../../wording.ts";
import { type Designs, designsOf, isPair, type Recipe } from "../design/recipe.ts";
import { planRows, type Rows } from "../design/rows.ts";
import { FieldError, inField, type Path } from "../study/fault.ts";
import type { Settings } from "../study/schema.ts";

export interface Framed {
  rows: Rows;
  recipe: Recipe;
  /** On the rows before a replicate draws any anew. */
  designs: Designs;
  notes: Note[];
}

/** The truth's family, then each model's. */
function familiesOf({ family, models, truth, reml }: Settings): Family[] {
  const fitted = inField(["family"], () => checkedFamilies(family, models.length) as Family[]);
  if (reml && fitted.some((own) => own !== "gaussian")) {
    throw new FieldError(["reml"], "REML is for Gaussian models. Leave this out.", "reml-generalized");
  }
  const drawn = truth.family ?? fitted[fitted.length - 1];
  const unsuited = fitted.find((own) => own !== "gaussian" && own !== drawn && !(isCount(own) && isCount(drawn)));
  if (unsuited === undefined) return [drawn, ...fitted];
  const message = `A ${unsuited} model cannot be fitted to a ${drawn} outcome. Change family or truth.family.`;
  throw new FieldError(["family"], message, "invalid-outcome");
}

/** `data` is the table that supplies the rows, or null where they are generated. */
export function frameOf(settings: Settings, data: Table | null): Framed {
  const { design, seed, truth, models, effect, reml } = settings;
  const texts = [truth.formula, ...models];
  const paths = texts.map((_, i): Path => (i === 0 ? ["truth", "formula"] : ["models", i - 1]));
  const formulas = texts.map((text, i) => inField(paths[i], () => parseFormula(text)));
  requireOneOutcome(formulas, paths);
  const families = familiesOf(settings);
  const given = data && columnsInUse(data, settings, formulas, paths);
  const rows = planRows(design, given, seed, trialsOf(settings, families[0], formulas[0], data));
  const weights = settings.weights ?? rows.trials;
  const table = tableOf(rows.columns, data);
  if (weights !== undefined) requireWeights(table, weights, families[0]);
  // Each formula is first built alone, so that a refusal can name its line.
  for (const [i, text] of texts.entries()) {
    inField(paths[i], () => buildDesigns(table, [text], { family: families[i], weights, withoutOutcome: true }));
  }
  const recipe = { formulas: texts, families, weights, effect, reml };
  const { designs } = inField(["reml"], () => designsOf(table, { ...recipe, effect: undefined }));
  inField(["family"], () => requireSameOutcome(designs));
  return {
    rows,
    recipe,
    designs: inField(["effect"], () => designsOf(table, recipe)),
    notes: data?.notes((given ?? []).map(({ name }) => name)) ?? [],
  };
}

function requireOneOutcome([{ outcome }, ...models]: Formula[], paths: Path[]): void {
  const other = models.findIndex((model) => foldCase(model.outcome.text) !== foldCase(outcome.text));
  if (other < 0) return;
  const message = `This explains ${models[other].outcome.label}, but the truth draws ${outcome.label}. Give all one outcome.`;
  throw new FieldError(paths[other + 1], message, "different-outcomes");
}

/** Only these travel to the workers. */
function columnsInUse(data: Table, { design, weights }: Settings, formulas: Formula[], paths: Path[]): Column[] {
  const covariates = Object.keys(design.covariates);
  const columns = new Set<Column>();
  const use = (name: string | undefined, path: Path) => {
    if (name === undefined || (matchName(covariates, name).length > 0 && !data.has(name))) return;
    columns.add(inField(path, () => data.column(name)));
  };
  for (const [i, formula] of formulas.entries()) {
    for (const name of columnsOf(predictorExpressions(formula))) use(name, paths[i]);
  }
  for (const name of covariates) use(design.covariates[name].per, ["design", "covariates", name, "per"]);
  use(weights, ["weights"]);
  return columns.size > 0
    ? [...columns]
    : [
        numberColumn(
          "row",
          Float64Array.from({ length: data.rowCount }, (_, i) => i + 1),
        ),
      ];
}

/** The trials that the study gives as a number, or that its data has as cbind(successes, failures). */
function trialsOf(
  settings: Settings,
  family: Family,
  truth: Formula,
  data: Table | null,
): number | Float64Array | null {
  const { trials, weights } = settings;
  if (trials !== undefined && (family !== "binomial" || weights !== undefined)) {
    throw new FieldError(["trials"], "This is for a binomial outcome that has no weights. Leave one of them out.");
  }
  if (trials !== undefined || weights !== undefined || !isPair(truth)) return trials ?? null;
  const known = data && columnsOf([truth.outcome.expression]).every((name) => data.has(name));
  const pair = known && inField(["truth", "formula"], () => pairOf(truth.outcome, new Frame(data, null)));
  if (pair) return pair.trials;
  throw new FieldError(["trials"], `This is missing. ${truth.outcome.label} needs the number of trials in a row.`);
}

function requireWeights(table: Table, weights: string, family: Family): void {
  if (isCount(family)) {
    throw new FieldError(["weights"], "Counts are drawn without weights. For exposures, add offset(log(exposure)).");
  }
  const values = inField(["weights"], () => asNumbers(table.column(weights), table));
  const row = family === "binomial" ? values.findIndex((value) => value % 1 > 0) : -1;
  if (row < 0) return;
  const message = `${weights} is ${values[row]} in ${table.rowName(row)}, but binomial weights are numbers of trials.`;
  throw new FieldError(["weights"], message, "invalid-weights");
}
