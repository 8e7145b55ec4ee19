import { expect } from "vitest";

import reference from "./fixtures/r.json";
import reading from "./fixtures/reading.json";

export { reading, reference };

/** The synthetic data, with sites within arms (labelled apart, and as reused slots) and a positive outcome. */
export const wider = { ...reference.data, ...reading.columns };

/** Every number in `expected` is within a relative `tolerance` in `actual`, and every other value is equal. */
export function expectClose(actual, expected, tolerance, path = "") {
  if (typeof expected === "number") {
    // A small p-value moves by many times its statistic's relative error.
    const slack = path.endsWith(".p") ? Math.max(1, -Math.log(expected)) : 1;
    const error = Math.abs(actual - expected);
    expect
      .soft(error, `${path}: ${actual} for ${expected}`)
      .toBeLessThanOrEqual(slack * tolerance * Math.abs(expected));
  } else if (expected === null || typeof expected !== "object") {
    expect.soft(actual, path).toBe(expected);
  } else {
    if (Array.isArray(expected)) expect(actual, path).toHaveLength(expected.length);
    for (const [key, value] of Object.entries(expected)) expectClose(actual[key], value, tolerance, `${path}.${key}`);
  }
}

export const codes = (result) => result.notes.map(({ code }) => code);
