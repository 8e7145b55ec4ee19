/** The long jobs that are running, which every view shows. */
import type { Analysis } from "../analysis/analysis.ts";
import type { Runs } from "../engine/use-runs.ts";
import { percent } from "../report/status.tsx";

interface Props {
  runs: Runs;
  analysis: Analysis;
  onShow(place: Partial<Analysis>): void;
}

export function Activity({ runs, analysis, onShow }: Props) {
  const isShown = (place: Partial<Analysis>) =>
    Object.entries(place).every(([name, value]) => analysis[name as keyof Analysis] === value);
  return (
    <section class="activity" aria-label="Running jobs">
      {Object.values(runs.all).map(
        ({ name, title, status, share, place }) =>
          status === "busy" && (
            <div key={name}>
              <b>{title}</b>
              <progress value={share} aria-label={`Progress: ${title}`} key={share === undefined} />
              <span>{share !== undefined && percent(share)}</span>
              {!isShown(place) && (
                <button type="button" onClick={() => onShow(place)}>
                  Show
                </button>
              )}
              <button type="button" onClick={() => runs.stop(name)}>
                Cancel
              </button>
            </div>
          ),
      )}
    </section>
  );
}
