import { fit, terms } from "@ockham/compare";
import { afterEach, expect, test, vi } from "vitest";
import { endActivity, progressBar, showActivity } from "../../src/progress.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** What a resumed run writes when it does a tenth of its work in a minute. */
function written(stream) {
  vi.useFakeTimers();
  vi.stubEnv("TERM", "xterm");
  const lines = [];
  const bar = progressBar("Simulating", { ...stream, write: (text) => lines.push(text) });
  bar.update(500, 1000);
  bar.update(501, 1000);
  vi.advanceTimersByTime(60_000);
  bar.update(600, 1000);
  bar.close();
  return lines;
}

test("the time left follows the pace of this run, and the bar is wiped at the end", () => {
  const lines = written({ isTTY: true, columns: 80 });
  expect(lines).toHaveLength(3);
  expect(lines[1]).toMatch(/Simulating █{18}░{12} 60%, 4 min left$/);
  expect(lines[2]).toBe("\r\x1b[K");
});

test("nothing is drawn where there is no terminal", () => {
  expect(written({ isTTY: false })).toEqual([]);
});

test("a slow fit counts its evaluations, a loop over terms gets a bar, and the line is wiped", () => {
  let time = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (time += 200));
  vi.stubEnv("TERM", "xterm");
  const lines = [];
  const stream = { isTTY: true, columns: 80, write: (text) => lines.push(text) };
  const data = Array.from({ length: 60 }, (_, i) => ({ y: Math.sin(i * i) + (i % 6), a: i % 5, b: i % 7, g: i % 6 }));
  showActivity("Fitting", stream);
  const model = fit(data, "y ~ a + b + (1 | g)");
  expect(lines.at(-1)).toContain(`Fitting: ${model.evaluations} evaluations, `);
  showActivity("Testing", stream);
  terms(model);
  expect(lines.at(-1)).toMatch(/Testing █{15}░{15} 50%, \d+ s so far$/);
  endActivity();
  fit(data, "y ~ a + (1 | g)");
  expect(lines.at(-1)).toBe("\r\x1b[K");
});
