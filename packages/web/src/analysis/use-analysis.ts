/**
 * The analysis as state, kept in step with the address. History is in chapters, each begun by another table or study.
 * Back and Forward go to a view of a chapter as it was last left, so they never undo an edit.
 */
import { useCallback, useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { AddressError, readAddress, writeAddress } from "./address.ts";
import type { Analysis } from "./analysis.ts";
import { FIRST_ANALYSIS } from "./examples.ts";

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_DELAY_MS = 300;

/** What an entry of the history holds beside its address. A link cannot set it. */
interface Entry {
  chapter: number;
  /** True while the analysis is as a link gave it, and so may be anyone's. */
  restored: boolean;
}

/** Something of the last chapter that the user may want in this one. */
export interface Offer {
  message: string;
  action: string;
  changes: Partial<Analysis>;
}

interface State extends Entry {
  analysis: Analysis;
  offer?: Offer;
  /** Why an address or a file was not opened. It stays until the next change. */
  problem?: string;
}

export interface AnalysisState extends State {
  change(changes: Partial<Analysis>): void;
  /** As `change`, for what the page fills in itself: it does not vouch for the rest of a link. */
  suggest(changes: Partial<Analysis>): void;
  /** As `change`, but Back returns to the view that was shown. */
  navigate(changes: Partial<Analysis>): void;
  /** Begins a chapter. Back returns to the analysis as it was. */
  begin(analysis: Analysis, offer?: Offer): void;
  /** Ends the offer, with its changes made or not. */
  answer(accepted: boolean): void;
  complain(problem: string): void;
  /** The analysis of a table, as it was last left. */
  lastOf(fingerprint: string): Analysis | undefined;
}

function fromAddress(): State {
  const entry: Entry = { chapter: Math.random(), restored: location.hash !== "", ...history.state };
  try {
    return { ...entry, analysis: location.hash === "" ? FIRST_ANALYSIS : readAddress(location.hash.slice(1)) };
  } catch (error) {
    if (!(error instanceof AddressError)) throw error;
    const problem = `This link could not be opened, because ${error.message}. An example is shown in its place.`;
    return { ...entry, analysis: FIRST_ANALYSIS, restored: false, problem };
  }
}

function record(how: "pushState" | "replaceState", { analysis, chapter, restored }: State): void {
  const address = analysis === FIRST_ANALYSIS ? undefined : `#${writeAddress(analysis)}`;
  history[how]({ chapter, restored } satisfies Entry, "", address);
}

function changed({ problem: _, ...old }: State, changes: Partial<Analysis>): State {
  // To look at another view is not yet to ask for what a link put there.
  const looking = Object.keys(changes).every((name) => name === "view");
  return { ...old, analysis: { ...old.analysis, ...changes }, restored: old.restored && looking };
}

export function useAnalysis(): AnalysisState {
  const [state, setState] = useState(fromAddress);
  // In the order in which they were last shown.
  const chapters = useMemo(() => new Map<number, State>(), []);
  chapters.delete(state.chapter);
  chapters.set(state.chapter, state);

  useEffect(() => {
    const follow = () => {
      const entry = fromAddress();
      const last = chapters.get(entry.chapter);
      setState(last ? changed(last, { view: entry.analysis.view }) : entry);
    };
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  useLayoutEffect(() => {
    const write = () => record("replaceState", state);
    const timer = setTimeout(write, ADDRESS_DELAY_MS);
    addEventListener("beforeunload", write);
    return () => {
      clearTimeout(timer);
      removeEventListener("beforeunload", write);
    };
  }, [state]);

  // A caller may have waited for a file, so the state is taken as it is now.
  const goTo = (next: (now: State) => State) => {
    const now = [...chapters.values()].at(-1) as State;
    const entered = next(now);
    record("replaceState", now);
    record("pushState", entered);
    setState(entered);
  };
  return {
    ...state,
    change: useCallback((changes) => setState((old) => changed(old, changes)), []),
    suggest: (changes) => setState((old) => ({ ...old, analysis: { ...old.analysis, ...changes } })),
    navigate: (changes) => goTo((now) => changed(now, changes)),
    begin: (analysis, offer) => goTo(() => ({ analysis, offer, chapter: Math.random(), restored: false })),
    answer: (accepted) => setState(({ offer, ...old }) => (accepted && offer ? changed(old, offer.changes) : old)),
    complain: (problem) => setState((old) => ({ ...old, problem })),
    lastOf: (fingerprint) =>
      [...chapters.values()].findLast((own) => own.analysis.fingerprint === fingerprint)?.analysis,
  };
}
