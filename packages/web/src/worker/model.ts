/** One model, read in one of four ways. */
import {
  check,
  checkDocument,
  type Document,
  type FitOptions,
  fit,
  johnsonNeyman,
  johnsonNeymanDocument,
  type MeansOptions,
  type Model,
  means,
  meansDocument,
  summarize,
  summaryDocument,
  terms,
  termsDocument,
} from "@ockham/compare";
import type { Analysis } from "../analysis/analysis.ts";
import type { TableRequest } from "../analysis/options.ts";
import { checkFormulas } from "./failures.ts";
import { pilotStudy } from "./pilot.ts";
import { openTable } from "./tables.ts";

export type Reading = MeansOptions & { cluster?: string; moderator?: string };

interface ModelRequest {
  table: TableRequest;
  formula: string;
  options: FitOptions;
  section: Analysis["section"];
  reading: Reading;
}

const SECTIONS: Record<Analysis["section"], (model: Model, reading: Reading) => Document> = {
  fit: (model, { df }) => summaryDocument(summarize(model, { df, effects: true })),
  terms: (model, { df, at }) => termsDocument(terms(model, { df, at })),
  means: (model, { moderator, ...reading }) =>
    moderator
      ? johnsonNeymanDocument(johnsonNeyman(model, { ...reading, moderator }))
      : meansDocument(means(model, reading)),
  check: (model) => checkDocument(check(model)),
};

export async function readModel({ table, formula, options, section, reading }: ModelRequest) {
  const data = await openTable(table);
  checkFormulas(data, [formula]);
  const { cluster, ...own } = reading;
  const model = fit(data, formula, { ...options, cluster });
  return { document: SECTIONS[section](model, own), pilot: pilotStudy(model, table.file.name, options.weights) };
}
