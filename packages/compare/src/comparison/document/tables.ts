/** The tables and plots of some models' criteria and tests. */
import { familyChoice } from "../../formula/family.ts";
import { P_COLUMN } from "../../inference/documents/common.ts";
import type { Block, Cell, Span, TableColumn, Text } from "../../report/document.ts";
import { sentence } from "../../report/format.ts";
import type { ModelSupport, PairTest, Setting } from "../result.ts";
import { alphaText, joined, modelName } from "./wording.ts";

/** A column, and how to read its cell from a row's item. */
type Field<Item> = TableColumn & { read(item: Item, place: number): Cell | undefined };

/** A table of the columns that have something to show. */
function tableOf<Item>(caption: string, items: readonly Item[], all: Field<Item>[], footnote?: Text): Block[] {
  if (items.length === 0) return [];
  const fields = all.filter(({ read }) => items.some((item, place) => (read(item, place) ?? null) !== null));
  const rows = items.map((item, place) => fields.map(({ read }) => read(item, place) ?? null));
  return [{ kind: "table", caption, columns: fields.map(({ label, format }) => ({ label, format })), rows, footnote }];
}

const TWO = { decimals: 2 };
const italic = (text: string): Span => ({ italic: text });
const MODEL: Field<ModelSupport> = { label: "Model", read: (_, place) => String(place + 1) };
const PAIR: Field<PairTest> = { label: "Models", read: ({ models }) => `${models[0] + 1} and ${models[1] + 1}` };

export function modelTable(models: readonly ModelSupport[]): Block[] {
  const oneFamily = new Set(models.map(familyChoice)).size === 1;
  return tableOf("Models", models, [
    MODEL,
    { label: "Formula", read: ({ formula }) => [{ code: formula }] },
    { label: "Family", read: (model) => (oneFamily ? null : familyChoice(model)) },
    { label: "Parameters", format: "integer", read: ({ parameters }) => parameters },
  ]);
}

export function criteriaTables(models: readonly ModelSupport[], { reml }: Setting): Block[] {
  const number = (label: Text, name: keyof ModelSupport, format: TableColumn["format"] = TWO): Field<ModelSupport> => ({
    label,
    format,
    read: (model) => model[name] as number | null | undefined,
  });
  const rSquared = [italic("R"), "²"];
  return [
    ...tableOf(
      "Fit",
      models,
      [
        MODEL,
        ...["Deviance", "AIC", "AICc", "BIC", "CAIC"].map((label) => number(label, label.toLowerCase() as "aic")),
      ],
      `Deviance is -2 ${reml ? "restricted " : ""}log-likelihood. The criteria add a charge for each parameter; smaller is better.`,
    ),
    ...tableOf(
      "Relative support",
      models,
      [
        MODEL,
        number("ΔAIC", "aicDelta"),
        number("AIC weight", "aicWeight", "proportion"),
        number("ΔBIC", "bicDelta"),
        number("BIC weight", "bicWeight", "proportion"),
      ],
      "A weight is a share of the support among these models, not the chance that one is true.",
    ),
    ...tableOf("Sums of squares", models.some(({ mixed, rss }) => mixed || rss === undefined) ? [] : models, [
      MODEL,
      number("RSS", "rss", "estimate"),
      number("ESS", "ess", "estimate"),
      number("TSS", "tss", "estimate"),
      number(rSquared, "r2", "proportion"),
      number(["Adjusted ", ...rSquared], "adjustedR2", "proportion"),
    ]),
  ];
}

const FAVOURS: Field<PairTest> = {
  label: "Favours",
  read: ({ verdict }) => (verdict.favours === null ? "neither" : modelName(verdict.favours)),
};

/** The likelihood-ratio and F tests of the nested pairs. */
export function nestedTable(pairs: readonly PairTest[], { alpha }: Setting): Block[] {
  const tests = pairs.filter(({ nested }) => nested);
  const has = (part: keyof PairTest) => tests.some((test) => test[part] !== null);
  const [F, p] = [italic("F"), italic("p")];
  const satterthwaite = tests.some(({ f }) => f?.method === "satterthwaite");
  const ranked = [
    has("bootstrap") ? sentence`the bootstrap ${p}` : [],
    has("f") ? sentence`the ${F} test${satterthwaite ? " (Satterthwaite, on the REML fit)" : ""}` : [],
    has("pBoundary") ? sentence`the boundary ${p}, which allows for a variance tested at zero` : [],
  ].filter(({ length }) => length > 0);
  const rule = ranked.flatMap((spans, place) => (place > 0 ? [", or else on ", ...spans] : spans));
  const footnote = joined([
    `The larger model is favoured where a test rejects at ${alphaText(alpha)}.`,
    ranked.length > 0 ? sentence`Where a pair has one, the verdict rests on ${rule}.` : [],
  ]);
  const fields: Field<PairTest>[] = [
    PAIR,
    { label: "χ²", format: TWO, read: ({ chisq }) => chisq },
    { label: [italic("df")], format: "integer", read: ({ df }) => df },
    { ...P_COLUMN, read: (test) => test.p },
    { label: ["Boundary ", p], format: "p", read: ({ pBoundary }) => pBoundary },
    { label: [F], format: TWO, read: ({ f }) => f?.statistic },
    { label: ["Error ", italic("df")], format: "df", read: ({ f }) => f?.df2 },
    { label: [p, "(", F, ")"], format: "p", read: ({ f }) => f?.p },
    FAVOURS,
  ];
  const bootstrap: Field<PairTest>[] = [
    PAIR,
    { label: "Replicates", format: "integer", read: (test) => test.bootstrap?.replicates },
    { label: "Failed", format: "integer", read: (test) => test.bootstrap?.failed },
    { label: ["Bootstrap ", p], format: { decimals: 4 }, read: (test) => test.bootstrap?.p },
    { label: ["Monte Carlo ", italic("SE")], format: { decimals: 4 }, read: (test) => test.bootstrap?.mcse },
  ];
  return [
    ...tableOf("Tests of nested models", tests, fields, footnote),
    ...tableOf(
      "Parametric bootstrap",
      tests.filter((test) => test.bootstrap),
      bootstrap,
      "Outcomes were drawn from the smaller model's fit, and both models were fitted to each.",
    ),
  ];
}

export function vuongTable(pairs: readonly PairTest[]): Block[] {
  const [z, p] = [italic("z"), italic("p")];
  const fields: Field<PairTest>[] = [
    PAIR,
    { label: "Units", format: "integer", read: ({ vuong }) => vuong?.units },
    { label: ["Variance ", p], format: "p", read: ({ vuong }) => vuong?.varianceP },
    { label: [z], format: TWO, read: ({ vuong }) => vuong?.statistic },
    { ...P_COLUMN, read: ({ vuong }) => vuong?.p },
    { label: ["Adjusted ", z], format: TWO, read: ({ vuong }) => vuong?.adjustedStatistic },
    { label: ["Adjusted ", p], format: "p", read: ({ vuong }) => vuong?.adjustedP },
    FAVOURS,
  ];
  const footnote = sentence`A positive ${z} leans to the later model. One is favoured only if the variance test tells the two apart, and ${z} is significant both as it is and adjusted for their parameters. Units are rows, or the clusters of mixed models.`;
  return tableOf(
    "Vuong tests of models that are not nested",
    pairs.filter(({ vuong }) => vuong),
    fields,
    footnote,
  );
}

/** For each model, the others that it contains. */
export function nestingTable(models: readonly ModelSupport[], nesting: boolean[][] | null): Block[] {
  if (!nesting) return [];
  const contained = (_: ModelSupport, outer: number) =>
    nesting.flatMap((within, inner) => (within[outer] && inner !== outer ? inner + 1 : [])).join(", ") || "none";
  return tableOf("Nesting", models, [MODEL, { label: "Contains the models", read: contained }]);
}

export function criteriaPlots(models: readonly ModelSupport[]): Block[] {
  const plot = (id: string, caption: string, label: string, part: "Delta" | "Weight"): Block => ({
    kind: "plot",
    id,
    caption,
    x: part === "Weight" ? { label, domain: [0, 1] } : { label },
    y: { label: "" },
    marks: [
      {
        type: part === "Weight" ? "bar" : "dot",
        points: (["aic", "bic"] as const).flatMap((name) =>
          models.map((model, place) => ({
            x: model[`${name}${part}`],
            y: modelName(place),
            series: name.toUpperCase(),
          })),
        ),
      },
    ],
  });
  return [
    plot(
      "criterion-differences",
      "Each model's distance from the best, by AIC and BIC",
      "Difference from the smallest",
      "Delta",
    ),
    plot("criterion-weights", "Each model's share of the support", "Weight", "Weight"),
  ];
}
