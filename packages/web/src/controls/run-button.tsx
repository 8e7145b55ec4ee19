/** Starts a long job. It keeps the focus while the job runs, and then stops it. */
import { useEffect, useRef } from "preact/hooks";
import type { LongJob } from "../engine/use-runs.ts";
import { Icon } from "./icon.tsx";

export function RunButton({ label, job, ready }: { label: string; job: LongJob<unknown>; ready: boolean }) {
  const { busy, start, stop } = job;
  const button = useRef<HTMLButtonElement>(null);
  // On a narrow screen the result stands far below its controls.
  useEffect(() => {
    if (job.value === undefined || document.activeElement !== button.current) return;
    const result = button.current?.closest(".controls")?.nextElementSibling;
    if (result && result.getBoundingClientRect().top > innerHeight / 2) result.scrollIntoView();
  }, [job.value === undefined]);
  return (
    <button
      ref={button}
      type="button"
      class={busy ? undefined : "primary"}
      disabled={!ready && !busy}
      onClick={() => (busy ? stop() : start())}
    >
      <Icon name={busy ? "close" : "play"} /> {busy ? "Stop" : label}
    </button>
  );
}
