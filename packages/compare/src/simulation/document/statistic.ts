/** The plots of a likelihood-ratio statistic's distribution against its references. */
import { chiSquareUpper } from "../../distributions/gamma.ts";
import type { Mark, PlotBlock, Point } from "../../report/document.ts";
import { formatPercent } from "../../report/format.ts";
import type { SimulatedTest, Simulation, StatisticShares } from "../result.ts";
import { conditionName } from "./conditions.ts";
import { pairsOf } from "./measures.ts";

const MOST_PANELS = 4;

/** The expected share in each bin, for an equal mixture of χ² variables. A part on 0 df falls in no bin. */
function expected({ width, shares }: StatisticShares, dfs: number[], series: string, panel: string): Point[] {
  const above = (x: number) => dfs.reduce((sum, df) => sum + (df > 0 ? chiSquareUpper(x, df) : 0), 0) / dfs.length;
  return shares.map((_, bin) => ({
    x: (bin + 0.5) * width,
    y: above(bin * width) - above((bin + 1) * width),
    series,
    panel,
  }));
}

function marksOf({ df, boundary, distribution }: SimulatedTest, name: string): [bins: Point[], lines: Point[]] {
  if (distribution === null || df === null) return [[], []];
  const { zero, width, shares } = distribution;
  const panel = [name, zero > 0 ? `${formatPercent(zero, 0)} zeros` : ""].filter(Boolean).join("; ");
  const mixture = boundary ? expected(distribution, [df - 1, df], `½χ²(${df - 1}) + ½χ²(${df})`, panel) : [];
  return [
    shares.map((y, bin) => ({ x: bin * width, x2: (bin + 1) * width, y, panel })),
    [...expected(distribution, [df], `χ²(${df})`, panel), ...mixture],
  ];
}

/** The references describe a true smaller model, so the conditions that reject least are the ones shown. */
export function statisticPlots(simulation: Simulation): PlotBlock[] {
  const { conditions, varied } = simulation;
  return pairsOf(simulation).flatMap(({ name, id, testIn }): PlotBlock[] => {
    const tested = conditions.filter((condition) => testIn(condition)?.distribution);
    const rates = new Map(tested.map((condition) => [condition, testIn(condition)?.chisq?.rate ?? 0]));
    const nearest = new Set(
      tested.toSorted((a, b) => Number(rates.get(a)) - Number(rates.get(b))).slice(0, MOST_PANELS),
    );
    const panels = tested
      .filter((condition) => nearest.has(condition))
      .map((condition) => marksOf(testIn(condition) as SimulatedTest, conditionName(varied, condition)));
    if (panels.length === 0) return [];
    const marks: Mark[] = [
      { type: "bin", points: panels.flatMap(([bins]) => bins) },
      { type: "line", points: panels.flatMap(([, lines]) => lines) },
    ];
    const which = tested.length > MOST_PANELS ? ` in the ${MOST_PANELS} conditions that reject least` : "";
    const caption =
      `${name}: the likelihood-ratio statistic${which}. Lines are what the tests assume when the smaller ` +
      "model is true. Statistics of exactly zero are not drawn.";
    return [
      {
        kind: "plot",
        id: `statistic-${id}`,
        caption,
        x: { label: "χ²" },
        y: { label: "Share of replicates" },
        marks,
      },
    ];
  });
}
