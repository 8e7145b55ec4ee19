// Every kind of model goes through every command and format. A cell gives this model's numbers, in sentences that are
// true of it, or else a refusal that docs/limits.md lists.
import { readFileSync } from "node:fs";
import { withLinearModel } from "@ockham/core-wasm";
import { beforeAll, describe, expect, test } from "vitest";
import { fit, OckhamError, render } from "../../../../dist/node/index.js";
import { families, familyTable } from "../../src/formula/family.ts";
import { commands } from "./commands.ts";
import { kinds, rowsOf } from "./kinds.ts";

const manual = readFileSync(new URL("../../../../docs/limits.md", import.meta.url), "utf8");
const refusals = [
  ...(/^## Refusals\n(.*?)^## /ms.exec(manual)?.[1] ?? "").matchAll(/^\| (`.*?) \| (.*?) \| `(.*?)` \|/gm),
];

/** The codes with which the manual says that a command refuses this kind. */
const listedCodes = (command, { traits }) =>
  refusals
    .filter(([, names, refused]) => names.includes(`\`${command}\``) && traits.some((trait) => refused.includes(trait)))
    .map(([, , , code]) => code);

/** Words that a report on this kind cannot truthfully have. */
function untrueWords({ family, link, linear, zero, random, residual, traits }) {
  const logit = link === "logit" && familyTable[family].links.includes("logit");
  const { label } = familyTable[family];
  const others = Object.values(familyTable).filter((other) => !label.includes(other.label));
  return [
    /\bNaN\b|undefined|\bnull\b(?! (model|hypothesis|distribution))|Infinity|\[object/,
    new RegExp(`\\b(${others.map((other) => `(?<![\\w-] ?)${other.label}`).join("|")}) (mixed model|regression)`),
    linear ? /Laplace|quadrature|latent scale/ : /REML|Satterthwaite|Kenward|linear (mixed model|regression)/,
    !logit && !zero && /\bodds\b/i,
    !logit && /logistic/,
    !zero && /zero-inflated|hurdle \w+ (mixed|regression)/,
    !random && /mixed model\b|random intercept|conditional R²/,
    (residual || traits.includes("sigma part")) && /least squares|exact F/,
  ].filter(Boolean);
}

/** HTML and Word draw the plots, which is slow, so each kind and each command has them in some cells only. */
const formatsAt = (place) => ["text", "csv", "markdown", "latex", ...({ 0: ["html"], 3: ["docx"] }[place % 7] ?? [])];

test("the kinds have every family, link and zero part", () => {
  const wanted = families.flatMap((family) => familyTable[family].links.map((link) => `${family}:${link}`));
  const had = kinds.map(
    ({ family, link }) => `${family}:${familyTable[family].links[1] ? link : familyTable[family].links[0]}`,
  );
  expect(new Set(had)).toEqual(new Set(wanted));
  expect(new Set(kinds.map(({ zero }) => zero))).toEqual(new Set([undefined, "zero", "hurdle"]));
});

describe.each(kinds.map((kind, place) => [kind.name, kind, place]))("%s", (_, kind, place) => {
  const cell = { ...kind };
  beforeAll(() => {
    cell.rows = rowsOf(kind);
    cell.model = fit(cell.rows, kind.formula(), kind.options);
    cell.ml = fit(cell.rows, kind.formula(), { ...kind.options, reml: false });
  });

  test("its fit does not depend on the rows' order, the clusters' names, or a covariate's origin and unit", () => {
    const { rows, formula, options, ml, traits } = cell;
    const origin = formula().includes("offset") ? 0 : 1e4;
    const moved = rows.map((row) => ({
      ...row,
      z: origin ? origin + 1e3 * row.z : row.z,
      id: `${[...row.id].reverse()}`,
    }));
    moved.sort((a, b) => a.x - b.x);
    expect(fit(moved, formula(), { ...options, reml: false }).deviance).toBeCloseTo(ml.deviance, 4);
    if (!traits.includes("sparse root")) return;
    expect(withLinearModel(ml.design, false, (handle) => handle.root().solver)).toBe("sparse");
  });

  test.each(Object.keys(commands).map((command, step) => [command, step]))("%s", async (command, step) => {
    const codes = listedCodes(command, kind);
    const running = (async () => commands[command](cell))();
    if (codes.length > 0) {
      const error = await running.then(
        () => "no refusal",
        (thrown) => thrown,
      );
      expect(error).toBeInstanceOf(OckhamError);
      expect(codes).toContain(error.code);
      return;
    }
    const [result, toDocument] = await running;
    const document = toDocument(result);
    expect(toDocument(structuredClone(result))).toEqual(document);
    for (const format of formatsAt(place + step)) {
      const output = await render(document, format, { width: 10_000 });
      expect(output.length).toBeGreaterThan(format === "csv" ? -1 : 50);
      if (format === "docx") continue;
      const [broken, ...untrue] = untrueWords(kind);
      for (const words of format === "text" ? [broken, ...untrue] : [broken]) {
        const line = output.split("\n").find((each) => words.test(each));
        expect(line, `${format} has ${words.exec(line)?.[0]} in: ${line}`).toBeUndefined();
      }
    }
  });
});
