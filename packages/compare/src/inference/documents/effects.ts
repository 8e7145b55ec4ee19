/** A model's random effects as a result and as a document. */
import { type RandomEffects, randomEffects } from "../../fit/effects.ts";
import type { Model } from "../../fit/model.ts";
import type { Note } from "../../notes.ts";
import { estimateColumn, noteBlocks } from "../../report/blocks.ts";
import type { Block, Document } from "../../report/document.ts";
import { effectPlots } from "./random-effects.ts";

/** A model's random effects. */
export interface EffectList {
  formula: string;
  random: RandomEffects[];
  notes: Note[];
}

/** The result of the `effects` command. */
export function listEffects(model: Model): EffectList {
  return { formula: model.formula, random: randomEffects(model), notes: model.notes };
}

/** Random effects as a table, and as a caterpillar plot for each term. */
export function effectDocument({ formula, random, notes }: EffectList): Document {
  const table: Block = {
    kind: "table",
    caption: "Conditional modes",
    columns: [
      { label: "Group" },
      { label: "Level" },
      { label: "Effect" },
      estimateColumn("Mode"),
      estimateColumn("SD"),
    ],
    rows: random.flatMap(({ group, names, levels, modes, sds }) =>
      names.flatMap((name, j) => levels.map((level, i) => [group, level, name, modes[i][j], sds[i][j]])),
    ),
    footnote: "The SDs take the fixed effects and the variances as known.",
  };
  const none: Block = { kind: "paragraph", text: "This model has no random effects." };
  const blocks = [random.length ? table : none, ...effectPlots(random, 0.95), ...noteBlocks(notes)];
  return { title: `Random effects of ${formula}`, blocks };
}
