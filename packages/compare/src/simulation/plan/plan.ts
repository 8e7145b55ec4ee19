/** Checks a study from end to end, and works out all that its replicates have in common. */
import { OckhamError, unlessRefused } from "@ockham/core-wasm";
import { moduleUrl } from "#data-files";
import { withOutcome } from "../../fit/draw.ts";
import { chooseQuadrature, sharedQuadrature } from "../../fit/quadrature.ts";
import type { Design } from "../../formula/design.ts";
import type { Note } from "../../notes.ts";
import { type PoolOptions, withPool } from "../../parallel/pool.ts";
import { designsOf } from "../design/recipe.ts";
import { drawReplicate, observedRecipe } from "../replicate/draw.ts";
import type { Job } from "../replicate/job.ts";
import type { SolveGroup } from "../solve/solution.ts";
import { type SearchProgress, solveGroups } from "../solve/trials.ts";
import { EARLIER_DEFAULTS_NOTE, versionNotes } from "../study/earlier.ts";
import { type ReadOptions, readStudy } from "../study/read.ts";
import type { SolveSettings, Study, StudySettings } from "../study/schema.ts";
import { type Baselines, baselinesOf } from "./baselines.ts";
import { type Draft, type FileAccess, Planner } from "./conditions.ts";

/** The rule of quadrature is chosen on so many replicates of at most so many conditions. */
const TRIAL_REPLICATES = 3;
const TRIAL_CONDITIONS = 20;

/** How a study is read. Workers are needed only for a module, and for the search of `solve`. */
export interface PlanOptions extends ReadOptions, FileAccess, PoolOptions {
  /** A JavaScript module with the study's own `generate` or `statistic`: its URL, or in Node its path. It will be run. */
  module?: string | URL;
  /** Hears of each trial run in the search of `solve`. */
  onSearch?: (progress: SearchProgress) => void;
  /** The `solveAt` of an earlier plan of this study, which spares the search. */
  solveAt?: number[][] | null;
}

export interface PlannedCondition {
  values: Record<string, unknown>;
  settings: StudySettings;
  /** The design's rows, before a replicate loses any. */
  n: number;
  /** Equal for conditions that differ only in their true values. */
  kind: number;
  /** The rows that a replicate has in the per-replicate results. */
  resultRows: number;
  baselines: Baselines;
  job: Job;
}

/** A study that has been checked, and is ready to run. */
export interface StudyPlan {
  title: string | null;
  varied: { name: string; fields: string[] }[];
  conditions: PlannedCondition[];
  solve: (SolveSettings & { groups: SolveGroup[] }) | null;
  /** For each combination under `vary`, the values that the search of `solve` found to run. */
  solveAt: number[][] | null;
  earlierDefaults: boolean;
  notes: Note[];
}

/** With `onlyCheck`, there is no search and no trial fit, and the plan must not be run. */
export function buildPlan(study: Study | string, options: PlanOptions, onlyCheck = false): Promise<StudyPlan> {
  const { title, version, varied, baseline, solve, conditions: written, locate } = readStudy(study, options);
  const { earlierDefaults = false } = options;
  return withPool("simulation", options, async (pool) => {
    const url = options.module === undefined ? null : moduleUrl(options.module);
    const [exported] = await pool.map(url ? [url] : [], (own, worker) => worker.run("moduleExports", own));
    let planner = new Planner(options, url ? { url, ...exported } : null, pool);
    const draftAll = async (all: typeof written) => {
      const drafts: Draft[] = [];
      for (const [c, read] of all.entries()) drafts.push(await planner.draft(read, c));
      return drafts;
    };
    let [read, groups]: [typeof written, SolveGroup[] | null] = [written, null];
    if (solve) {
      const draftOf = async (own: (typeof written)[number], c: number) =>
        withQuadrature([await planner.fresh().draft(own, c)])[0];
      groups = await solveGroups(solve, written, { ...options, onlyCheck, pool, draftOf });
      read = groups.flatMap(({ tried }, g) => tried.map(written[g].solvedAt));
      planner = planner.fresh();
    }
    const drafts = await draftAll(read);
    const fields = solve ? [...varied, { name: solve.field, fields: [solve.field] }] : varied;
    const baselines = baselinesOf(drafts, fields, baseline);
    const conditions = (onlyCheck ? drafts : withQuadrature(drafts)).map(({ values, settings, kind, job }, c) => {
      const { rows: n, models } = job.analysis;
      return { values, settings, n, kind, resultRows: Math.max(1, models.length), baselines: baselines[c], job };
    });
    return {
      ...{ title, varied: fields, conditions, earlierDefaults },
      solve: solve && groups ? { ...solve, groups } : null,
      solveAt: groups?.map(({ tried }) => tried) ?? null,
      notes: [...(earlierDefaults ? [EARLIER_DEFAULTS_NOTE] : versionNotes(version)), ...planner.notes.values()],
    };
  }).catch((error) => Promise.reject(error instanceof OckhamError ? locate(error) : error));
}

/** The models of a replicate with their outcome; none if it is refused. */
function trialDesigns({ job, samples }: Draft, replicate: number): Design[] {
  const { recipe, analysis, module } = job;
  const build = () => {
    if (module?.generates)
      return samples[replicate] ? designsOf(samples[replicate], observedRecipe(recipe), true).designs : [];
    const { designs, outcome } = drawReplicate(job, replicate);
    return designs.designs.map((design) => withOutcome(design, outcome));
  };
  return (unlessRefused(build) ?? []).slice(0, analysis.models.length);
}

/** Where a study names no rule, it gets the most nodes that any trial fit needed, as far as its models can have them. */
function withQuadrature(drafts: Draft[]): Draft[] {
  const open = drafts.filter(({ job, settings }) => job.analysis.integrates && settings.quadrature === undefined);
  const stride = Math.ceil(open.length / TRIAL_CONDITIONS);
  const trials = open
    .filter((_, c) => (open.length - 1 - c) % stride === 0)
    .flatMap((draft) => Array.from({ length: TRIAL_REPLICATES }, (_, replicate) => trialDesigns(draft, replicate)));
  const nodes = Math.max(1, ...trials.map((designs) => unlessRefused(() => chooseQuadrature(designs)) ?? 1));
  const byKind = new Map<number, number>();
  return drafts.map((draft) => {
    if (nodes === 1 || !open.includes(draft)) return draft;
    const possible = () => {
      const designs = Array.from({ length: TRIAL_REPLICATES }, (_, replicate) => trialDesigns(draft, replicate)).flat();
      return sharedQuadrature(designs.map((design) => ({ design, quadrature: nodes })));
    };
    const quadrature = byKind.get(draft.kind) ?? possible();
    byKind.set(draft.kind, quadrature);
    return { ...draft, job: { ...draft.job, program: { ...draft.job.program, quadrature } } };
  });
}
