/** Puts another study in the Simulate view: a template, a pilot's, or one from a file. */
import { withoutControls } from "../../analysis/address.ts";
import type { ViewProps } from "../views.ts";

type Page = Omit<ViewProps, "shown">;

/** A study is a page of text. The form and the address are not made for more. */
const MOST_CHARACTERS = 30_000;
const MOST_STOPPED_BYTES = 200_000_000;

export const STOPPED_FILE = "stopped-study.ockham";
const STOPPED_VERSION = 1;

/** A study that was stopped, and the library's state from which it goes on. */
export interface StoppedStudy {
  study: string;
  state: unknown;
}

export function stoppedFile({ study, state }: StoppedStudy): string {
  return JSON.stringify({ format: "ockham-stopped-study", version: STOPPED_VERSION, study, state });
}

/** The library checks the state. */
export function readStopped(text: string): StoppedStudy {
  const { format, version, study, state } = Object(JSON.parse(text));
  if (version > STOPPED_VERSION) throw new Error("it comes from a newer version of Ockham");
  if (format !== "ockham-stopped-study" || typeof study !== "string") throw new Error("it holds no stopped study");
  return { study, state };
}

export function isStudyFile({ name }: File): boolean {
  return /\.(ya?ml|ockham)$/i.test(name);
}

/** A study that the user had written can be brought back. */
export function replaceStudy({ analysis, begin }: Page, study: string): void {
  const replaced = analysis.study.trim() !== "" && analysis.study !== study;
  const offer = {
    message: "This study has replaced your last one.",
    action: "Bring that back",
    changes: { study: analysis.study },
  };
  begin({ ...analysis, view: "simulate", study }, replaced ? offer : undefined);
  scrollTo(0, 0);
}

export async function openStudy(file: File, page: Page): Promise<void> {
  try {
    const isStopped = /ockham$/i.test(file.name);
    if (file.size > (isStopped ? MOST_STOPPED_BYTES : MOST_CHARACTERS)) throw new Error("it is too long for the page");
    const text = await file.text();
    const stopped = isStopped ? readStopped(text) : undefined;
    if (stopped) page.setStopped(stopped);
    replaceStudy(page, withoutControls(stopped?.study ?? text).slice(0, MOST_CHARACTERS));
  } catch (error) {
    const cause = error instanceof SyntaxError ? "it is damaged" : (error as Error).message;
    page.complain(`${file.name} could not be opened, because ${cause}.`);
  }
}
