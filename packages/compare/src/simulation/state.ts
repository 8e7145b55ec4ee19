/** A run's state as plain data, from which it can go on. */
import { OckhamError } from "@ockham/core-wasm";
import type { StudyPlan } from "./plan/plan.ts";
import type { Tally } from "./tally/tally.ts";

const STATE_VERSION = 1;

/** How far a run has come. It survives JSON, and its size does not grow with the replicates. */
export interface StudyState {
  version: number;
  /** A fingerprint of all that the results depend on, other than the number of replicates. */
  study: string;
  solveAt: number[][] | null;
  tallies: Tally[];
}

const fingerprints = new WeakMap<StudyPlan, string>();

export function stateOf(plan: StudyPlan, tallies: Tally[]): StudyState {
  if (!fingerprints.has(plan)) {
    const parts = plan.conditions.map(({ settings, job: { rows, truth, statistics, program } }) => [
      { ...settings, replicates: null, design: null, truth: null, prepare: null },
      ...[rows, truth?.stated, statistics, program.quadrature],
    ]);
    fingerprints.set(plan, fingerprint(parts, new Map()));
  }
  return { version: STATE_VERSION, study: fingerprints.get(plan) as string, solveAt: plan.solveAt, tallies };
}

export function requireReadable({ version, study, tallies }: StudyState): void {
  if (version > STATE_VERSION)
    throw new OckhamError("newer-format", "This state was saved by a newer Ockham. Update this one to use it.");
  if (version === STATE_VERSION && typeof study === "string" && Array.isArray(tallies)) return;
  throw new OckhamError(
    "damaged-checkpoint",
    "This is not the state of a study. Pass what progress.state() gave, or start again.",
  );
}

/** Refuses the state of another study. */
export function talliesOf(state: StudyState, plan: StudyPlan): Tally[] {
  requireReadable(state);
  if (state.study === stateOf(plan, []).study) return state.tallies;
  throw new OckhamError(
    "different-study",
    "This state belongs to a study with other settings or data. Restore those, or start again.",
  );
}

/** Two multiplicative hashes of 32 bits. They tell an edit, and are no guard against forgery. */
function fingerprint(value: unknown, known: Map<unknown, string>): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "";
  if (known.has(value)) return known.get(value) as string;
  const entries = ArrayBuffer.isView(value) ? [] : Object.entries(value).filter(([, part]) => part !== undefined);
  const bytes = ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new TextEncoder().encode(entries.map(([key, part]) => `${key}:${fingerprint(part, known)}`).join());
  let [a, b] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < bytes.length; i++) {
    a = Math.imul(a ^ bytes[i], 0x01000193);
    b = Math.imul((b << 13) + (b >>> 19) + bytes[i], 0x85ebca6b);
  }
  const hash = [a, b].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  known.set(value, hash);
  return hash;
}
