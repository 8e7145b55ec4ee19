/** What a saved fit must hold for it to be compared and reported. */
import * as z from "zod";
import { columns, looWith, notes, numeric, sampled, summary } from "../bayes/saved-schema.ts";
import { MEDIATOR_FAMILIES, OUTCOME_FAMILIES } from "./families.ts";

const texts = z.array(z.string());
const effects = z.record(z.string(), summary.nullable());

const specification = z
  .object({
    x: z.string(),
    mediators: texts.min(1).max(2),
    outcome: z.string(),
    mediatorFamilies: z.array(z.enum(MEDIATOR_FAMILIES)),
    outcomeFamily: z.enum(OUTCOME_FAMILIES),
    slopes: texts,
    mediatorCovariates: texts,
    outcomeCovariates: texts,
    moderator: z.string().nullable(),
    moderates: texts,
    priors: z.string(),
    prior: z.record(z.string(), z.string()),
  })
  .refine(({ mediators, mediatorFamilies }) => mediators.length === mediatorFamilies.length);

const loo = looWith({
  ...numeric("mediatorElpd", "outcomeElpd"),
  keys: z.object({ participant: texts, trial: texts }),
  observed: columns.refine((observed) => "mediator" in observed && "outcome" in observed),
});

const fit = z.object({
  ...sampled,
  specification,
  effects: effects.nullable(),
  natural: z
    .object({ contrast: z.object(numeric("from", "to")), indirect: summary, direct: summary, total: summary })
    .nullable(),
  conditional: z.array(z.object({ at: z.number(), effects })).nullable(),
  parameters: z.array(summary.extend({ name: z.string() })).nullable(),
  participants: z.array(z.object({ participant: z.string(), effects: z.record(z.string(), summary) })).nullable(),
  loo,
});

export const savedFit = z.object({
  ...numeric("n", "participants"),
  dropped: z.array(z.object({ row: z.number(), participant: z.string(), trial: z.string(), reason: z.string() })),
  models: z.array(fit).min(1),
  notes,
});
