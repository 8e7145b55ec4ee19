/** The Simulate view: a study as a form and as its file, and its results as they come in. */
import { counted, printable } from "@ockham/compare/internal";
import { useMemo } from "preact/hooks";
import { withoutControls } from "../../analysis/address.ts";
import { commandLine } from "../../analysis/command.ts";
import { VERBATIM } from "../../controls/fields.tsx";
import { FileButton } from "../../controls/file-button.tsx";
import { Panel } from "../../controls/panels.tsx";
import { ControlRefusal } from "../../controls/refusals.tsx";
import { RunButton } from "../../controls/run-button.tsx";
import { Picker } from "../../controls/select.tsx";
import type { OpenData } from "../../data/use-data.ts";
import type { Failure } from "../../engine/protocol.ts";
import { useLiveJob } from "../../engine/use-job.ts";
import { longJob, type RunLabel } from "../../engine/use-runs.ts";
import { Result } from "../../report/result.tsx";
import { saveFile } from "../../report/save.ts";
import { SaveLink } from "../../report/save-link.tsx";
import { Status } from "../../report/status.tsx";
import { Controls } from "../../shell/controls.tsx";
import type { StudyRequest } from "../../worker/simulation.ts";
import type { ViewProps } from "../views.ts";
import { isStudyFile, openStudy, replaceStudy, STOPPED_FILE, type StoppedStudy, stoppedFile } from "./open-study.ts";
import { isAmbiguous, readsFile, withPreparation } from "./study-edits.ts";
import { fieldAt, type StudyFields, studyFields } from "./study-fields.ts";
import { Solving, StudyForm } from "./study-form.tsx";
import { TEMPLATES } from "./templates.ts";

const FILE_NAME = "study.yaml";

/** A study that draws on the open data takes it as the Data view has it, and says so in the file that is run. */
function requestOf(study: string, { table }: OpenData): StudyRequest {
  if (!table || !readsFile(study, table.file.name)) return { study };
  return { study: withPreparation(study, { ...table.reading, ...table.preparing }), file: table.file };
}

function labelOf({ study, file }: StudyRequest): RunLabel {
  const inputs = [new File([study], FILE_NAME), file];
  return { command: commandLine("simulate", [FILE_NAME]), inputs, title: "Study", place: { view: "simulate" } };
}

/** A refusal in the form's words, if the form has its field. */
function atField(failure: Failure | undefined, fields: StudyFields): Failure | undefined {
  const { path = [], reason = "" } = failure?.field ?? {};
  const field = fieldAt(fields, path);
  if (!failure || !(field || (path[0] === "solve" && fields.solvable.length > 0))) return undefined;
  const [first, second] = field?.text.split(",") ?? [];
  const twoWays = `This could be one value or two. Write ${first}.${second} for one, or ${first}, ${second} for two.`;
  const message = field && isAmbiguous(field, field.text) ? twoWays : reason;
  return { code: failure.code, message, option: field?.path.join(".") ?? "solve" };
}

export function SimulateView(props: ViewProps) {
  const { analysis, change, data, runs, stopped, setStopped, shown } = props;
  const study = analysis.study || TEMPLATES[0].study;
  const fields = useMemo(() => studyFields(study), [study]);
  const request = useMemo(() => requestOf(study, data), [study, data.file, JSON.stringify(data.table)]);
  const size = useLiveJob("studySize", shown ? request : undefined, data.live);
  const label = labelOf(request);
  const job = longJob(runs, "simulation", request, label);
  const failure = size.failure ?? job.failure;
  const placed = atField(failure, fields);
  // An empty field would mean the first template again.
  const edit = (text: string) => change({ study: withoutControls(text) || " " });

  const ran = job.run?.request as StudyRequest | undefined;
  const halted =
    job.run?.status === "stopped" && ran && job.value?.state ? { study: ran.study, state: job.value.state } : undefined;
  const resume = ({ study: text, state }: StoppedStudy, file?: File, value?: object) => {
    const own = { study: text, file };
    runs.start("simulation", own, labelOf(own), { ...value, state });
  };
  const save = () => {
    if (halted) saveFile(STOPPED_FILE, stoppedFile(halted));
    job.markSaved();
  };
  return (
    <>
      <Controls failures={[placed]}>
        <Panel title="Study">
          <div class="pair">
            <RunButton label="Run the study" job={job} ready={!size.failure} />
            <Picker
              label="Start from an example"
              options={[["", "Examples…"], ...TEMPLATES.map(({ title, study: text }) => [text, title] as const)]}
              onPick={(text) => replaceStudy(props, text)}
            />
          </div>
          <ControlRefusal failure={placed ? undefined : failure} />
          {size.stopped && <Status job={size} />}
          <p class="hint" hidden={size.failure !== undefined}>
            {size.value
              ? `${counted(size.value.conditions, "condition")}, ${counted(size.value.replicates, "simulated data set")} in all.`
              : "Checking the study…"}
            {request.file && ` It draws on ${printable(request.file.name)}, as the Data view prepares it.`}
          </p>
          {stopped && (
            <button
              type="button"
              disabled={job.busy || size.failure !== undefined}
              onClick={() => {
                resume(stopped, request.file);
                setStopped(undefined);
              }}
            >
              Continue the saved study
            </button>
          )}
          <Solving study={study} fields={fields} onChange={edit} />
        </Panel>
        <StudyForm study={study} fields={fields} onChange={edit} />
        <Panel title="Study file">
          <p class="hint">
            The form edits this file, and follows it. Edit the file itself to add a factor or a coefficient.{" "}
            <SaveLink file={label.inputs[0] as File} label="Save it" /> to run it from a terminal.
          </p>
          <div class="growing" data-text={study}>
            <textarea
              aria-label="Study file"
              value={study}
              onInput={(event) => edit(event.currentTarget.value)}
              {...VERBATIM}
            />
          </div>
          <FileButton
            label="Open a study, or its data"
            onFiles={([file]) => (isStudyFile(file) ? openStudy(file, props) : data.openFile(file))}
          />
        </Panel>
      </Controls>
      <Result
        name="simulation"
        job={job}
        recipe={label}
        empty="Run the study, and its curves fill in here. The same seed gives the same result on any computer."
        notice={
          halted && (
            <div class="row recall">
              <button type="button" class="primary" onClick={() => resume(halted, ran?.file, job.value)}>
                Continue
              </button>
              <button type="button" onClick={save}>
                Save it, to continue later
              </button>
            </div>
          )
        }
      />
    </>
  );
}
