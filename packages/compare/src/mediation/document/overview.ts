/** The tables that set the candidates side by side. */
import { formatted, labelled } from "../../bayes/document/tables.ts";
import type { LooComparison } from "../../loo/comparison.ts";
import type { TableBlock } from "../../report/document.ts";
import { levelText } from "../../report/format.ts";
import { counted } from "../../wording.ts";
import { leadingEffect } from "../comparison.ts";
import type { MediationFit, MediationResult } from "../result.ts";
import { contrastText, familiesText, furtherTermsText, priorsText, slopesText } from "./wording.ts";

const MOST_DROPPED = 50;
const TENTHS = { decimals: 1 };

export function candidatesTable(fits: MediationFit[]): TableBlock {
  const further = fits.some(({ specification }) => furtherTermsText(specification) !== "");
  const rows = fits.map(({ name, specification }) => [
    name,
    familiesText(specification),
    slopesText(specification),
    ...(further ? [furtherTermsText(specification) || "none"] : []),
    priorsText(specification),
  ]);
  const columns = labelled("Model", "Families", "Random slopes", ...(further ? ["Other terms"] : []), "Priors");
  return { kind: "table", caption: fits.length > 1 ? "Candidates" : "Model", columns, rows };
}

export function conclusionsTable(
  fits: MediationFit[],
  { models }: NonNullable<MediationResult["comparison"]>,
): TableBlock {
  const columns = [
    ...labelled("Model", "For"),
    ...formatted("estimate", "Mean", `${levelText(fits[0].level)} lower`, "upper"),
    ...formatted("p", "pd"),
    ...labelled("Conclusion"),
  ];
  const rows = fits.map((fit, i) => {
    const { mean = null, lower = null, upper = null, pDirection = null } = leadingEffect(fit) ?? {};
    const { x } = fit.specification;
    return [
      fit.name,
      fit.natural ? contrastText(x, fit.natural.contrast) : `a unit of ${x}`,
      mean,
      lower,
      upper,
      pDirection,
      models[i].conclusion,
    ];
  });
  const footnote = "The effect is uncertain where its interval includes zero.";
  return {
    kind: "table",
    caption: "The within-participant indirect effect, on the outcome's scale",
    columns,
    rows,
    footnote,
  };
}

export function sharesTable(fits: MediationFit[], { reference }: LooComparison): TableBlock {
  const base = fits[reference].loo;
  const several = fits.length > 1;
  const columns = [
    ...labelled("Model"),
    ...formatted(TENTHS, "Mediator", "Outcome", ...(several ? ["Mediator difference", "Outcome difference"] : [])),
  ];
  const rows = fits.map(({ name, loo: { mediatorElpd, outcomeElpd } }) => [
    name,
    mediatorElpd,
    outcomeElpd,
    ...(several ? [mediatorElpd - base.mediatorElpd, outcomeElpd - base.outcomeElpd] : []),
  ]);
  const footnote =
    "A trial's log-likelihood is log p(mediator) + log p(outcome | mediator), and the two shares sum to the elpd.";
  return { kind: "table", caption: "Shares of elpd", columns, rows, footnote };
}

export function droppedTable({ dropped }: MediationResult): TableBlock[] {
  if (dropped.length === 0) return [];
  const rows = dropped
    .slice(0, MOST_DROPPED)
    .map(({ row, participant, trial, reason }) => [row, participant, trial, reason]);
  const footnote =
    dropped.length > rows.length
      ? `The JSON result lists ${counted(dropped.length - rows.length, "more row")}.`
      : undefined;
  const columns = [...formatted({ decimals: 0 }, "Row"), ...labelled("Participant", "Trial", "Reason")];
  return [{ kind: "table", caption: "Dropped rows", columns, rows, footnote }];
}
