/** The tables and plots of a mixed model's random effects. */
import { normalQuantile } from "../../distributions/normal.ts";
import type { RandomEffects } from "../../fit/effects.ts";
import { estimateColumn } from "../../report/blocks.ts";
import type { Block, Cell, Mark, TableColumn } from "../../report/document.ts";
import { levelText } from "../../report/format.ts";
import { spreadIndices } from "../check/scatter.ts";
import type { Interval } from "../profile.ts";
import type { Summary } from "../summary.ts";
import { forestMarks, LIMIT_COLUMNS } from "./common.ts";

/** Past this many clusters, a plot shows ranks in place of names; and it shows no more ranks than the second. */
const MOST_NAMED = 40;
const MOST_RANKED = 200;

const limits = (interval: Interval | null | undefined): Cell[] => [interval?.lower ?? null, interval?.upper ?? null];

/** The SDs and the correlations, with their intervals if they were profiled. */
export function varianceBlocks({ random, sigma, sigmaInterval, level, reml }: Summary): Block[] {
  if (random.length === 0) return [];
  const table = (caption: string, columns: TableColumn[], rows: Cell[][], subject: string): Block => {
    if (!random[0].sdInterval)
      return { kind: "table", caption, columns: columns.slice(0, -2), rows: rows.map((row) => row.slice(0, -2)) };
    const footnote = `Lower and Upper bound the ${levelText(level)} profile-likelihood (${reml ? "REML" : "ML"}) interval of the ${subject}.`;
    return { kind: "table", caption, columns, rows, footnote };
  };
  const sds = random.flatMap(({ group, names, sd, sdInterval }) =>
    names.map((name, i): Cell[] => [group, name, sd[i] ** 2, sd[i], ...limits(sdInterval?.[i])]),
  );
  if (sigma !== null) sds.push(["Residual", null, sigma ** 2, sigma, ...limits(sigmaInterval)]);
  const correlations = random.flatMap(({ group, names, correlated, correlation, correlationInterval }) =>
    names.flatMap((name, i) =>
      names
        .slice(0, correlated ? i : 0)
        .map((other, j): Cell[] => [
          group,
          `${other} with ${name}`,
          correlation[i][j],
          ...limits(correlationInterval?.[i][j]),
        ]),
    ),
  );
  const sdColumns = [
    { label: "Group" },
    { label: "Effect" },
    estimateColumn("Variance"),
    estimateColumn([{ italic: "SD" }]),
    ...LIMIT_COLUMNS,
  ];
  const shares = ["Correlation", "Lower", "Upper"].map((label): TableColumn => ({ label, format: "proportion" }));
  const correlationColumns = [{ label: "Group" }, { label: "Effects" }, ...shares];
  return [
    table("Random effects", sdColumns, sds, "SD"),
    ...(correlations.length > 0
      ? [table("Correlations of the random effects", correlationColumns, correlations, "correlation")]
      : []),
  ];
}

function caterpillarMarks({ names, levels: labels, modes, sds }: RandomEffects, level: number): Mark[] {
  const z = normalQuantile((1 + level) / 2);
  const ranked = (j: number): number[] => labels.map((_, cluster) => cluster).sort((a, b) => modes[a][j] - modes[b][j]);
  const range = (j: number, cluster: number) => {
    const [centre, half] = [modes[cluster][j], z * sds[cluster][j]];
    return { estimate: centre, lower: centre - half, upper: centre + half, panel: names[j] };
  };
  if (labels.length <= MOST_NAMED) {
    const order = ranked(0).reverse();
    return forestMarks(
      names.flatMap((_, j) => order.map((cluster) => ({ label: labels[cluster], ...range(j, cluster) }))),
      0,
    );
  }
  const shown = names.flatMap((_, j) => {
    const order = ranked(j);
    return spreadIndices(order.length, MOST_RANKED).map((rank) => ({ x: rank + 1, ...range(j, order[rank]) }));
  });
  return [
    { type: "rule", points: [{ y: 0 }], dashed: true },
    { type: "segment", points: shown.map(({ x, lower, upper, panel }) => ({ x, y: lower, y2: upper, panel })) },
    { type: "dot", points: shown.map(({ x, estimate: y, panel }) => ({ x, y, panel })) },
  ];
}

/** A caterpillar plot for each random term. */
export function effectPlots(random: RandomEffects[], level: number): Block[] {
  const value = { label: "Conditional mode", free: true };
  return random.flatMap((effects, term): Block[] => {
    const { group, levels } = effects;
    const axes =
      levels.length <= MOST_NAMED ? { x: value, y: { label: group } } : { x: { label: `Rank of ${group}` }, y: value };
    const caption = `The random effects of ${group} in order, with ${levelText(level)} intervals from their conditional SDs`;
    return [
      { kind: "plot", id: `random-effects-${term + 1}`, caption, ...axes, marks: caterpillarMarks(effects, level) },
    ];
  });
}
