import { expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { gaussianCombinations } from "../../src/inference/fixed-effects.ts";
import { withLikelihood } from "../../src/inference/likelihood.ts";
import { identity } from "../../src/inference/matrix.ts";
import { profileEvaluations, profileIntervals, stepWork } from "../../src/inference/profile.ts";
import { alone } from "../../src/inference/sampling.ts";
import { expectClose, reference } from "./reference.ts";

test("where evaluations are dear, one a parameter gives lmerTest's df too", () => {
  const { formula, coefficients } = reference.mixed[0];
  const model = fit(reference.data, formula);
  const sampling = withLikelihood(model, (likelihood) =>
    gaussianCombinations(model, { ...likelihood, work: Infinity }, "satterthwaite")(identity(coefficients.length)),
  );
  expectClose(
    coefficients.map((_, i) => sampling.of(alone(i)).df),
    coefficients.map(({ df }) => df),
    3e-4,
  );
});

test.each(["(1 | g)", "(1 | g) + (1 | item)", "(1 + x | g)", "(1 + x + b | g)"])(
  "profiles keep to their budget: %s",
  (random) => {
    const rows = Array.from({ length: 2000 }, (_, i) => {
      const [g, item, x, b] = [i % 101, i % 23, Math.cos(i * 1.7), Math.sin(i * 2.3)];
      return {
        g,
        item,
        x,
        b,
        y: Math.sin(i * i) + Math.sin(g * g) + x * Math.cos(g ** 3) + b * Math.sin(g) + Math.cos(item),
      };
    });
    const model = fit(rows, `y ~ x + ${random}`);
    const work = stepWork(model) * profileEvaluations(model);
    expect(profileIntervals(model, 0.95, work).complete).toBe(true);
    const cut = profileIntervals(model, 0.95, work / 20);
    expect(cut.complete).toBe(false);
    expect(cut.terms.at(-1).sd.at(-1).upper).toBeNull();
  },
);
