/** Simulation studies. */
import {
  checkStudy,
  type Document,
  OckhamError,
  type PlanOptions,
  StudyError,
  type StudyState,
  simulate,
  simulationDocument,
  tidySimulationDocument,
} from "@ockham/compare";
import type { OnProgress } from "../engine/protocol.ts";
import { placed } from "./failures.ts";
import { createWorker, paced } from "./pool.ts";

const REDRAW_MS = 400;

export interface StudyRequest {
  study: string;
  /** The open data, where the study names it. */
  file?: File;
  /** What a stopped run had reached. */
  earlier?: { state?: StudyState };
}

interface StudyReport {
  document: Document;
  tidy?: Document;
  /** Only of a study that has not ended. */
  state?: StudyState;
}

function planOptions({ file }: StudyRequest): PlanOptions {
  return {
    readFile(name) {
      if (name === file?.name) return file;
      throw new OckhamError("file-not-found", `${name} is not open. Drop it on the page.`);
    },
  };
}

function atItsField(error: unknown): never {
  throw error instanceof StudyError ? placed(error, { field: { path: error.path, reason: error.reason } }) : error;
}

/** Refuses a study that could not run, and otherwise says how large it is. */
export function studySize(request: StudyRequest) {
  return checkStudy(request.study, planOptions(request)).catch(atItsField);
}

export async function runSimulation(request: StudyRequest, onProgress: OnProgress<unknown>): Promise<StudyReport> {
  const report = paced(onProgress, REDRAW_MS);
  const result = await simulate(request.study, {
    ...planOptions(request),
    resume: request.earlier?.state,
    createWorker,
    onProgress({ done, total, partial, state }) {
      if (done > 0)
        report(() => ({ done, total, partial: { document: simulationDocument(partial()), state: state() } }));
    },
  }).catch(atItsField);
  return { document: simulationDocument(result), tidy: tidySimulationDocument(result) };
}
