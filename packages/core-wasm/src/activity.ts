/** Lets a front end follow synchronous work, which no timer can interrupt. */

/** What has happened in this thread since the watch began. */
export interface Activity {
  /** How often a deviance has been computed. */
  evaluations: number;
  /** How far the outermost loop of `inSteps` has come; null outside one. */
  steps: { done: number; total: number } | null;
}

let watch: { listener: (activity: Activity) => void; activity: Activity } | undefined;

/** `listener` is called often, from within the work, so it must be quick and must call no kernel. Null ends the watch. */
export function watchActivity(listener: ((activity: Activity) => void) | null): void {
  watch = listener ? { listener, activity: { evaluations: 0, steps: null } } : undefined;
}

export function reportActivity(): void {
  watch?.listener(watch.activity);
}

/** `items.map(work)`, for a loop that can be slow. */
export function inSteps<Item, Result>(items: readonly Item[], work: (item: Item, place: number) => Result): Result[] {
  const activity = watch?.activity;
  if (!activity || activity.steps) return items.map(work);
  try {
    return items.map((item, done) => {
      activity.steps = { done, total: items.length };
      reportActivity();
      return work(item, done);
    });
  } finally {
    activity.steps = null;
  }
}

/** The functions that assembly/memory/host.ts declares. */
export const host = {
  evaluated(): void {
    if (watch) watch.activity.evaluations++;
    reportActivity();
  },
  stepped: reportActivity,
};
