/** Finds the conditions in which a null hypothesis holds, whose critical values give size-corrected power. */
import { listed } from "../../wording.ts";
import { FieldError } from "../study/fault.ts";
import type { Draft } from "./conditions.ts";

/** The places of a condition's baselines, for each effect and for the pairs of models; −1 where it has none. */
export interface Baselines {
  effects: number[];
  pairs: number;
}

/**
 * The pairs' baseline has the `stated` values, and is otherwise alike. An effect's is the same, if the effect is 0 there;
 * or else the condition that differs only in having the effect at 0.
 */
export function baselinesOf(
  drafts: Draft[],
  varied: { fields: string[] }[],
  stated?: Record<string, unknown>,
): Baselines[] {
  const fields = varied.flatMap((axis) => axis.fields);
  const keyOf = (values: Record<string, unknown>, kept = fields) => JSON.stringify(kept.map((field) => values[field]));
  for (const [field, value] of Object.entries(stated ?? {})) {
    if (!fields.includes(field)) {
      throw new FieldError(
        ["baseline", field],
        `This field is not varied. ${fields.length > 0 ? `Name one of ${listed(fields)}.` : "List it under vary."}`,
      );
    }
    if (!drafts.some(({ values }) => keyOf(values, [field]) === JSON.stringify([value]))) {
      throw new FieldError(["baseline", field], "No condition has this value. Add it to the field's list under vary.");
    }
  }
  // Fields that move with a stated one follow it.
  const free = varied.flatMap((axis) => (axis.fields.some((field) => field in (stated ?? {})) ? [] : axis.fields));
  const kept = [...free, ...Object.keys(stated ?? {})];
  const byStated = new Map(drafts.map(({ values }, c) => [keyOf(values, kept), c]));

  const nullKey = ({ values, job: { analysis } }: Draft, e: number) => {
    const tested = analysis.models.flatMap(
      ({ effects }, m) => effects[e]?.picks?.map((j) => `truth.fixed.${analysis.shapes[m].coefficients[j]}`) ?? [],
    );
    return `${e} ${keyOf(
      values,
      fields.filter((field) => !tested.includes(field)),
    )}`;
  };
  const nulls = new Map(
    drafts.flatMap((draft, c) =>
      draft.isNull.flatMap((isNull, e) => (isNull ? [[nullKey(draft, e), c] as const] : [])),
    ),
  );
  return drafts.map((draft) => {
    const pairs = stated ? (byStated.get(keyOf({ ...draft.values, ...stated }, kept)) ?? -1) : -1;
    return {
      pairs,
      effects: draft.isNull.map((_, e) => (drafts[pairs]?.isNull[e] ? pairs : (nulls.get(nullKey(draft, e)) ?? -1))),
    };
  });
}
