/** Keeps a slip of the hand from losing work. */
import { useLayoutEffect } from "preact/hooks";

/** After the first click another button is under the pointer: Stop in place of Run, or the next row's ×. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("button")) event.stopPropagation();
}

/** While work is `atStake`, the browser asks before it reloads or leaves the page. */
export function useGuards(atStake: boolean): void {
  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("click", ignoreSecondClick, { capture: true, signal });
    if (atStake) addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
    return () => listening.abort();
  }, [atStake]);
}
