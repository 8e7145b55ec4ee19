import { expect, test } from "vitest";
import { fit, listPredictions, predictionDocument, render } from "../../src/index.ts";
import { longPredictions, PIECE_ROWS, renderPieces } from "../../src/internal.ts";

/** The second piece has no outcomes, and must still have their columns. */
const y = Float64Array.from({ length: PIECE_ROWS + 3 }, (_, i) => (i < PIECE_ROWS ? Math.sin(i * i) : Number.NaN));
const model = fit({ y, x: y.map((_, i) => i % 11) }, "y ~ x");
const joined = async (format) => [...(await renderPieces(longPredictions(model), format, {}))].join("");

test("JSON and CSV in pieces are what they are in one", async () => {
  const whole = listPredictions(model);
  expect((await joined("json")) === `${JSON.stringify(whole, null, 2)}\n`).toBe(true);
  expect((await joined("csv")) === (await render(predictionDocument(whole), "csv"))).toBe(true);
});

test("text in pieces has every row, and the notes once", async () => {
  const text = await joined("text");
  expect(text.match(/^ *[\d,]+ +[-−\d]/gm)).toHaveLength(y.length);
  expect(text.match(/continued|left out/g)).toEqual(["continued", "left out"]);
});
