/** A list of formulas, compared as they are typed, and by resampling on request. */
import type { CompareOptions, Criterion } from "@ockham/compare";
import { useEffect, useState } from "preact/hooks";
import type { Analysis } from "../../analysis/analysis.ts";
import { commandLine, type Flags, pathArgument } from "../../analysis/command.ts";
import {
  allGiven,
  byName,
  givenList,
  givenNumber,
  joined,
  listedModels,
  modelFlags,
  modelOptions,
} from "../../analysis/options.ts";
import { LinesField, SelectField, TextField } from "../../controls/fields.tsx";
import { ListField } from "../../controls/list-field.tsx";
import { FoldedPanel } from "../../controls/panels.tsx";
import { RunButton } from "../../controls/run-button.tsx";
import { DataPanel } from "../../data/data-panel.tsx";
import { useLiveJob } from "../../engine/use-job.ts";
import { longJob } from "../../engine/use-runs.ts";
import { Result } from "../../report/result.tsx";
import { Controls } from "../../shell/controls.tsx";
import { binder } from "../bind.ts";
import { ModelList } from "../model-list.tsx";
import { ModelOptions } from "../model-options.tsx";
import type { ViewProps } from "../views.ts";
import { NestingDiagram } from "./nesting-diagram.tsx";
import { startingModels } from "./starting-models.ts";

const REPLICATES = 1000;
const SEED = 1;

const TABLES = [
  ["", "No"],
  ["errors", "With standard errors"],
  ["intervals", "With intervals"],
] as const;

/** The comparison's options, and the flags that mean the same. */
function comparing(analysis: Analysis): [CompareOptions, Flags] {
  const { family } = listedModels(analysis);
  const [names, labels] = [givenList(analysis.names), allGiven(analysis.labels)];
  const shown = { table: analysis.table === "errors", intervals: analysis.table === "intervals" };
  const options = {
    ...{ ...modelOptions(analysis), ...shown, ...(family && { family }) },
    criteria: analysis.criteria as Criterion[],
    names: names.length > 0 ? names : undefined,
    labels: byName(labels, (label) => label.trim()),
  };
  const flags = { criteria: joined(analysis.criteria), ...shown, names: joined(names), label: labels };
  return [options, { ...flags, ...modelFlags(analysis), ...(family && { family: joined(family) }) }];
}

export function OwnModels(props: ViewProps) {
  const { analysis, suggest, data, runs, choices, shown } = props;
  const bind = binder(props);

  const fresh = shown && analysis.models.length === 0;
  const described = useLiveJob("description", fresh ? data.usable : undefined, data.live, data.file);
  useEffect(() => {
    if (fresh && described.current && described.value) suggest({ models: startingModels(described.value.columns) });
  }, [fresh, described.current]);

  const { formulas } = listedModels(analysis);
  const [options, flags] = comparing(analysis);
  const recipe = (more?: Flags) => ({
    command: commandLine("compare", [pathArgument(data.name), ...formulas], { ...more, ...flags }),
    inputs: [data.file],
  });
  const table = formulas.length > 1 ? data.usable : undefined;
  const request = table && { table, formulas, options };
  const live = useLiveJob("comparison", shown ? request : undefined, data.live, data.file);

  const stability = givenNumber(analysis.stability);
  const replicates = givenNumber(analysis.bootstrap) ?? (stability === undefined ? REPLICATES : undefined);
  const seed = givenNumber(analysis.seed) ?? SEED;
  const bootstrap = longJob(runs, "bootstrap", request && { ...request, drawing: { replicates, stability, seed } }, {
    ...recipe({ bootstrap: replicates, stability, seed }),
    title: "Bootstrap",
    place: { view: "compare", strategy: "list" },
  });
  // A bootstrap of other settings stands aside, and is shown on request.
  const [recalled, setRecalled] = useState<unknown>();
  const earlier = bootstrap.current ? undefined : bootstrap.value;
  const recalling = earlier !== undefined && recalled === earlier;
  useEffect(() => setRecalled(undefined), [analysis]);
  const typed = fresh ? { ...live, busy: described.busy, stop: data.outline.stop } : live;

  return (
    <>
      <Controls failures={[live.failure, bootstrap.failure && { option: "replicates", ...bootstrap.failure }]}>
        <DataPanel {...props} />
        <ModelList {...props} failure={live.failure} />
        {live.value && <NestingDiagram {...live.value} outdated={!live.current} />}
        <ModelOptions {...props} several />
        <FoldedPanel title="For the paper" summary="Table, names, criteria">
          <SelectField options={TABLES} {...bind("table")} />
          <TextField placeholder="Null, Level 1, Full" {...bind("names")} />
          <LinesField placeholder="ses = Family status" {...bind("labels")} />
          <ListField
            names={choices.criteria.slice(4).map(([name]) => name)}
            shown={(name) => new Map(choices.criteria).get(name) ?? name}
            {...bind("criteria")}
          />
        </FoldedPanel>
        <FoldedPanel title="Bootstrap" summary="Test by simulation">
          <div class="pair top">
            <TextField placeholder={stability === undefined ? String(REPLICATES) : "None"} {...bind("bootstrap")} />
            <TextField placeholder={String(SEED)} {...bind("seed")} />
          </div>
          <TextField placeholder="None" {...bind("stability")} />
          <RunButton label="Run the bootstrap" job={bootstrap} ready={live.current} />
        </FoldedPanel>
      </Controls>
      <Result
        name="comparison"
        answerFirst
        job={bootstrap.current || recalling ? bootstrap : typed}
        recipe={recipe()}
        empty="The comparison appears here once there are data and two models."
        notice={
          earlier && (
            <button type="button" class="link recall" onClick={() => setRecalled(recalling ? undefined : earlier)}>
              {recalling ? "Show the comparison as it now stands" : "Show the bootstrap from before your last change"}
            </button>
          )
        }
      />
    </>
  );
}
