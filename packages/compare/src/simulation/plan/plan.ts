/** Checks a study from end to end, and works out all that its replicates have in common. */
import { readDataFile } from "#data-files";
import { isCount, type Truth } from "../../fit/draw.ts";
import { fit } from "../../fit/fit.ts";
import { aliasedNote } from "../../fit/fit-notes.ts";
import type { Model } from "../../fit/model.ts";
import type { Design } from "../../formula/design.ts";
import type { Note } from "../../notes.ts";
import { prepare } from "../../preparation/prepare.ts";
import { readTable } from "../../preparation/read-table.ts";
import { tooLarge } from "../../table/limits.ts";
import type { Source } from "../../table/read/input.ts";
import type { Data, Table } from "../../table/table.ts";
import { isPair } from "../design/recipe.ts";
import { columnNames, type Job } from "../job.ts";
import { blame, FieldError, inField, type Path } from "../study/fault.ts";
import { readStudy } from "../study/read.ts";
import type { Settings, Study } from "../study/schema.ts";
import { analysisOf } from "./analysis.ts";
import { frameOf } from "./frame.ts";
import { trueValues } from "./true-values.ts";

const MOST_ROWS = 30_000_000;

/** How a study is read. */
export interface PlanOptions {
  /** In place of the study's own number. */
  replicates?: number;
  /** In place of the study's own seed. */
  seed?: number;
  /** In Node, the folder that the study's relative paths start from. The default is the working directory. */
  directory?: string;
  /** Gives the contents of a data file that the study names, in place of the file system. */
  readFile?: (name: string) => Source | Promise<Source>;
}

export interface PlannedCondition {
  values: Record<string, unknown>;
  settings: Settings;
  /** The design's rows, before a replicate loses any. */
  n: number;
  /** Equal for conditions that differ only in their true values. */
  kind: number;
  /** The rows that a replicate has in the per-replicate results. */
  resultRows: number;
  job: Job;
}

/** A study that has been checked, and is ready to run. */
export interface StudyPlan {
  title: string | null;
  varied: { name: string; fields: string[] }[];
  conditions: PlannedCondition[];
  notes: Note[];
}

/** Makes each thing once. Data in a key counts by its identity. */
class Memory<Thing> {
  private readonly things = new Map<string, Thing>();
  private readonly numbers = new Map<unknown, number>();

  get size(): number {
    return this.things.size;
  }

  recall(data: unknown[], settings: unknown, make: () => Thing): Thing {
    const numbers = data.map((part) => this.numbers.get(part) ?? this.numbers.set(part, this.numbers.size).size - 1);
    const key = JSON.stringify([numbers, settings]);
    if (!this.things.has(key)) this.things.set(key, make());
    return this.things.get(key) as Thing;
  }
}

export async function buildPlan(study: Study | string, options: PlanOptions): Promise<StudyPlan> {
  const { title, varied, conditions: read } = readStudy(study, options);
  const { readFile = (name) => readDataFile(name, options.directory) } = options;
  const tables = new Memory<Promise<Table>>();
  const structures = new Memory<ReturnType<typeof structureOf>>();
  const notes = new Map<string, Note>();
  const conditions: PlannedCondition[] = [];
  let rowsHeld = 0;

  for (const [condition, { values, settings, locate }] of read.entries()) {
    const load = async (data: string | Data | undefined, path: Path) => {
      if (data === undefined) return null;
      const open = async () =>
        typeof data === "string" ? readTable(await readFile(data), settings.prepare) : prepare(data, settings.prepare);
      return tables.recall([data], settings.prepare, open).catch((error) => Promise.reject(blame(path, error)));
    };
    try {
      const { design, truth: given, seed } = settings;
      const pilotData = await load(given.pilot, ["truth", "pilot"]);
      const data = rowSource(settings, await load(design.data, ["design", "data"]), pilotData);
      const shared = {
        ...settings,
        replicates: 0,
        design: { ...design, data: 0 },
        truth: [given.formula, given.family],
      };
      const known = structures.size;
      const structure = structures.recall([data, pilotData], shared, () =>
        structureOf(settings, data, pilotData, known),
      );
      const { rows, recipe, designs, analysis, pilot, kind } = structure;
      if (structures.size > known) rowsHeld += designs.truth.n;
      if (rowsHeld > MOST_ROWS) throw tooLarge("Over all its designs, the study", MOST_ROWS, "row", "Split it.");
      const truth = trueValues(given, designs.truth, pilot);
      const trueCoefficients = analysis.models.map(({ coefficients }, m) =>
        truthsOf(coefficients, designs.designs[m], designs.truth, truth),
      );
      const job = {
        condition,
        seed,
        rows,
        recipe,
        truthColumns: columnNames(designs),
        truth,
        analysis,
        trueCoefficients,
      };
      conditions.push({ values, settings, n: designs.truth.n, kind, resultRows: analysis.models.length, job });
      for (const note of structure.notes) notes.set(note.message, note);
    } catch (error) {
      throw locate(error);
    }
  }
  return { title, varied, conditions, notes: [...notes.values()] };
}

/** The table that supplies the rows, or null where they are generated. A study with no design has its pilot's. */
function rowSource({ design }: Settings, data: Table | null, pilot: Table | null): Table | null {
  const generated = Object.keys({ ...design.units, ...design.factors }).length > 0;
  if (!generated && design.repeats > 1)
    throw new FieldError(["design", "repeats"], "This needs units or factors to repeat.");
  if (generated && data) throw new FieldError(["design", "data"], "Give either data, or units and factors.");
  if (generated || data || pilot) return generated ? null : (data ?? pilot);
  throw new FieldError(["design"], "The rows are missing. Give design.units, such as { person: 40 }, or design.data.");
}

/** All that does not depend on the true values. */
function structureOf(settings: Settings, data: Table | null, pilotData: Table | null, kind: number) {
  const { rows, recipe, designs, notes } = frameOf(settings, data);
  const analysis = analysisOf(designs, settings);
  const pilot = pilotData && inField(["truth", "pilot"], () => fitPilot(pilotData, designs.truth, settings));
  notes.push(...designs.truth.notes);
  for (const [m, { coefficients }] of analysis.models.entries()) {
    const { names } = designs.designs[m].fixed;
    if (coefficients.length < names.length)
      notes.push(
        aliasedNote(
          names,
          coefficients.map((name) => names.indexOf(name)),
        ),
      );
  }
  for (const { code, message } of pilot?.notes ?? []) notes.push({ code, message: `In the pilot: ${message}` });
  if (settings.reml && settings.effect !== undefined) {
    notes.push({
      code: "refitted",
      message: "The effect's likelihood-ratio test uses ML fits, since REML cannot test it.",
    });
  }
  return { rows, recipe, designs, analysis, pilot, notes, kind };
}

function fitPilot(data: Table, { formula, family, parsed }: Design, { weights, quadrature }: Settings): Model {
  const model = fit(data, formula, { family, quadrature, weights: isPair(parsed) ? undefined : weights });
  const fault = model.notes.find(({ code }) => code === "not-converged" || code === "separation");
  if (fault) throw new FieldError(["truth", "pilot"], fault.message, fault.code);
  return model;
}

/**
 * A coefficient's true value is the truth's of the same name. One that the truth lacks is 0, provided that the model
 * has every effect that is not. Names mean something else under another link, or with the intercept on one side only;
 * and so does the intercept where effects are recoded, as x is by poly(x, 2).
 */
function truthsOf(names: string[], model: Design, source: Design, { coefficients }: Truth): (number | null)[] {
  const linkOf = ({ family }: Design) => (isCount(family) ? "log" : family);
  if (linkOf(model) !== linkOf(source) || model.intercept !== source.intercept) return names.map(() => null);
  const values = new Map(source.fixed.names.map((name, column) => [name, coefficients[column]]));
  const estimated = new Set(names);
  const complete = [...values].every(([name, value]) => value === 0 || estimated.has(name));
  if (!complete && names.some((name) => !values.has(name))) values.delete("(Intercept)");
  return names.map((name) => values.get(name) ?? (complete ? 0 : null));
}
