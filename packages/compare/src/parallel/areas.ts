/** The modules whose exported functions a worker can run. Each loads when it is first asked for. */
export const areas = {
  bayes: () => import("../bayes/tasks.ts"),
  bootstrap: () => import("../inference/bootstrap/tasks.ts"),
  comparison: () => import("../comparison/tasks.ts"),
  loo: () => import("../loo/tasks.ts"),
  mediation: () => import("../mediation/tasks.ts"),
  selection: () => import("../selection/tasks.ts"),
  simulation: () => import("../simulation/tasks.ts"),
};

export type Area = keyof typeof areas;

export type Tasks<Name extends Area> = Awaited<ReturnType<(typeof areas)[Name]>>;
