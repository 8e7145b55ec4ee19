import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { readTable } from "../../src/index.ts";

export const example = (name: string) =>
  readTable(readFileSync(new URL(`../../../../examples/${name}.csv`, import.meta.url)));

/** Checks each number in `expected` to a relative tolerance. */
export function expectNear(actual: unknown, expected: Record<string, number>, tolerance: number): void {
  for (const [key, value] of Object.entries(expected)) {
    const error = Math.abs((actual as Record<string, number>)[key] - value);
    expect(error, key).toBeLessThanOrEqual(tolerance * Math.abs(value));
  }
}
