/** The rates of a condition under the names that tables and plots give them. */
import { criterionTable } from "../../comparison/criteria.ts";
import type {
  ByEffectTest,
  Rate,
  Rule,
  SimulatedCondition,
  SimulatedEstimate,
  SimulatedModel,
  SimulatedTest,
  Simulation,
} from "../result.ts";

export const RULE_NAMES = {
  ...Object.fromEntries(Object.values(criterionTable).map(({ field, label }) => [field, label])),
  forward: "Forward",
  backward: "Backward",
} as Record<Rule, string>;

export const RULES = Object.keys(RULE_NAMES) as Rule[];

export const TEST_NAMES = { chisq: "χ²", boundary: "Boundary", f: "F", bootstrap: "Bootstrap" } as const;

export const TESTS = ["chisq", "boundary", "f", "bootstrap"] as const;

export type EffectTest = keyof ByEffectTest<unknown>;

const EFFECT_NAMES: Record<EffectTest, string> = {
  power: "the deciding test",
  satterthwaite: "Satterthwaite’s F",
  kenwardRoger: "Kenward and Roger’s F",
  bootstrap: "the bootstrap",
  effect: "the likelihood-ratio test",
  wald: "Wald’s test (t as z)",
};

export const EFFECT_TESTS = Object.keys(EFFECT_NAMES) as EffectTest[];

/** The tests to show. The deciding one comes first, under its own name if all models have the same. */
export function shownEffectTests({ conditions }: Simulation): { key: EffectTest; name: string }[] {
  const models = conditions.flatMap((condition) => condition.models).filter(({ decidedBy }) => decidedBy);
  const deciding = [...new Set(models.map(({ decidedBy }) => decidedBy as EffectTest))];
  const isExact = models.every(({ random, auxiliary }) => random.length + auxiliary.length === 0);
  return [...new Set([deciding.length === 1 ? deciding[0] : "power", ...EFFECT_TESTS.slice(1)] as EffectTest[])].map(
    (key) => ({
      key,
      name: key === "satterthwaite" && isExact ? "the F test" : EFFECT_NAMES[key],
    }),
  );
}

export type NamedRate = [name: string, rate: Rate | null];

export function modelName(index: number): string {
  return `M${index + 1}`;
}

export function pairName({ models }: SimulatedTest): string {
  return models.map(modelName).join(" vs ");
}

/** Each pair of models that some condition tests. */
export function pairsOf({
  conditions,
}: Simulation): { name: string; id: string; testIn(condition: SimulatedCondition): SimulatedTest | undefined }[] {
  const all = new Map(conditions.flatMap(({ tests }) => tests.map((test) => [pairName(test), test.models])));
  return Array.from(all, ([name, models]) => ({
    name,
    id: models.map((m) => m + 1).join("-"),
    testIn: ({ tests }) => tests.find((test) => pairName(test) === name),
  }));
}

export function effectInModels({ models }: SimulatedCondition, key: EffectTest): NamedRate[] {
  return models.map((model, i) => [modelName(i), model[key]]);
}

export function effectAfterSelection(condition: SimulatedCondition, key: EffectTest): NamedRate[] {
  return condition.models.length < 2 ? [] : RULES.map((rule) => [RULE_NAMES[rule], condition[key]?.[rule] ?? null]);
}

/** What a model estimates beside its fixed effects. */
export function otherEstimates({ random, sigma, icc, auxiliary }: SimulatedModel): [name: string, SimulatedEstimate][] {
  const all: [string, SimulatedEstimate | null][] = random.flatMap(({ group, names, sd, correlation }) => [
    ...names.map((name, i): [string, SimulatedEstimate] => [`sd(${group}: ${name})`, sd[i]]),
    ...names.flatMap((name, j) =>
      names
        .slice(0, j)
        .map((other, i): (typeof all)[number] => [`cor(${group}: ${other} ~ ${name})`, correlation[i][j]]),
    ),
  ]);
  all.push(["(sigma)", sigma], ["(icc)", icc], ...auxiliary.map((own): [string, SimulatedEstimate] => [own.name, own]));
  return all.filter((entry): entry is [string, SimulatedEstimate] => entry[1] !== null);
}
