/** A diagram of which models are nested in which. */
import { printable } from "@ockham/compare/internal";
import { useMemo } from "preact/hooks";
import { Panel } from "../../controls/panels.tsx";
import { Scroller } from "../../controls/scroller.tsx";
import { layOut, type Place } from "./nesting-layout.ts";

const NODE_HEIGHT = 26;
const ROW_HEIGHT = 36;
const GAP = 34;

interface Props {
  models: string[];
  nesting: boolean[][];
  outdated: boolean;
}

export function NestingDiagram({ models, nesting, outdated }: Props) {
  const { nodes, edges, rowCounts } = useMemo(() => layOut(nesting), [nesting]);
  const labels = nodes.map((node) => node.models.map((model) => `M${model + 1}`).join(" = "));
  const widths = rowCounts.map((_, column) =>
    Math.max(...nodes.map((node, i) => (node.column === column ? 24 + 7.5 * labels[i].length : 0))),
  );
  const lefts = widths.map((_, column) => widths.slice(0, column).reduce((sum, width) => sum + width + GAP, 1));
  const width = widths.reduce((sum, own) => sum + own + GAP, 2 - GAP);
  const height = ROW_HEIGHT * (Math.max(...rowCounts) - 1) + NODE_HEIGHT + 2;
  const middle = ({ column, row }: Place) => height / 2 + ROW_HEIGHT * (row - (rowCounts[column] - 1) / 2);

  const arrow = (from: Place, ...places: Place[]) => {
    const steps = places.map((place, i) => {
      const [x, before, y] = [lefts[place.column] - GAP, middle(places[i - 1] ?? from), middle(place)];
      return `H${x}C${x + 16} ${before} ${x + 10} ${y} ${x + GAP - 8} ${y}`;
    });
    return `M${lefts[from.column] + widths[from.column]} ${middle(from)}${steps.join("")}h6m-5 -4l5 4l-5 4`;
  };
  const words = edges.map(({ smaller, larger }) => `${labels[smaller]} is nested in ${labels[larger]}`).join("; ");
  return (
    <Panel title="Nesting">
      <Scroller>
        <svg class={outdated ? "nesting outdated" : "nesting"} width={width} height={height} role="img">
          <title>{words || "No model is nested in another"}</title>
          {edges.map((edge) => (
            <path
              key={`${edge.smaller} ${edge.larger}`}
              d={arrow(nodes[edge.smaller], ...edge.via, nodes[edge.larger])}
            />
          ))}
          {nodes.map((node, i) => (
            <g key={labels[i]} transform={`translate(${lefts[node.column]} ${middle(node)})`}>
              <title>{printable(models[node.models[0]])}</title>
              <rect y={-NODE_HEIGHT / 2} width={widths[node.column]} height={NODE_HEIGHT} rx={NODE_HEIGHT / 2} />
              <text x={widths[node.column] / 2}>{labels[i]}</text>
            </g>
          ))}
        </svg>
      </Scroller>
      <p class="hint">An arrow leads from a model to one that contains it.</p>
    </Panel>
  );
}
