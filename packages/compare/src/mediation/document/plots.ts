/** The plots of a candidate's participants, and of the candidates side by side. */
import type { Mark, PlotBlock, Point } from "../../report/document.ts";
import { levelText } from "../../report/format.ts";
import { leadingEffect } from "../comparison.ts";
import type { MediationFit, PosteriorSummary } from "../result.ts";

const MOST_PLOTTED = 400;

export function participantsPlot({ participants, level }: MediationFit, suffix: string): PlotBlock[] {
  const effects = (participants ?? []).flatMap((participant): PosteriorSummary[] =>
    [participant.effects.indirectWithin].filter(Boolean),
  );
  if (effects.length === 0) return [];
  const step = Math.ceil(effects.length / MOST_PLOTTED);
  const ranked = effects
    .sort((a, b) => a.mean - b.mean)
    .flatMap((effect, rank) => (rank % step === 0 ? [{ ...effect, x: rank + 1 }] : []));
  const marks: Mark[] = [
    { type: "rule", dashed: true, points: [{ y: 0 }] },
    { type: "segment", points: ranked.map(({ x, lower, upper }) => ({ x, y: lower, y2: upper })) },
    { type: "dot", points: ranked.map(({ x, mean }) => ({ x, y: mean })) },
  ];
  const caption = `Participants' own indirect effects in order of size, with ${levelText(level)} intervals.`;
  return [
    {
      kind: "plot",
      id: `participants${suffix}`,
      caption,
      x: { label: "Rank" },
      y: { label: "Indirect effect" },
      marks,
    },
  ];
}

export function candidatesPlot(fits: MediationFit[]): PlotBlock {
  const effects = fits.flatMap((fit) =>
    [leadingEffect(fit) ?? []].flat().map((effect) => ({ ...effect, y: fit.name })),
  );
  const marks: Mark[] = [
    { type: "rule", dashed: true, points: [{ x: 0 }] },
    { type: "segment", points: effects.map(({ y, lower, upper }): Point => ({ y, x: lower, x2: upper })) },
    { type: "dot", points: effects.map(({ y, mean }) => ({ y, x: mean })) },
  ];
  const caption = `The within-participant indirect effect in each candidate, with its ${levelText(fits[0].level)} interval.`;
  return {
    kind: "plot",
    id: "indirect-effects",
    caption,
    x: { label: "Indirect effect on the outcome's scale" },
    y: { label: "" },
    marks,
  };
}
