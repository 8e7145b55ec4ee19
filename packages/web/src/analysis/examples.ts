/** The examples, which are the repository's own synthetic files, each with an analysis to start from. */
import { type Analysis, BLANK } from "./analysis.ts";

export interface Example {
  name: string;
  title: string;
  analysis: Partial<Analysis>;
}

export const MEDIATION_EXAMPLE: Example = {
  name: "trials.csv",
  title: "Trials of a memory task",
  analysis: {
    family: "binomial",
    models: [
      "recalled ~ 1 + (1 | participant)",
      "recalled ~ cue + (1 | participant)",
      "recalled ~ cue + log(dwell) + (1 | participant)",
    ],
    of: ["cue"],
    ...{ participant: "participant", trial: "trial", x: "cue", mediator: "dwell", y: "recalled", quality: "tracking" },
    candidates: [";lognormal;bernoulli", "a;lognormal;bernoulli"],
  },
};

export const EXAMPLES: Example[] = [
  {
    name: "schools.csv",
    title: "Pupils in schools",
    analysis: {
      models: [
        "score ~ 1 + (1 | school)",
        "score ~ ses + (1 | school)",
        "score ~ ses + (ses | school)",
        "score ~ ses * sector + (ses | school)",
      ],
      outcome: "score",
      cluster: "school",
      level1: ["ses", "homework"],
      level2: ["sector"],
      of: ["sector"],
    },
  },
  {
    name: "reaction.csv",
    title: "Reaction times",
    analysis: {
      models: ["rt ~ age", "rt ~ age + smoker", "rt ~ poly(age, 2) + smoker", "rt ~ age * smoker"],
      of: ["smoker"],
    },
  },
  {
    name: "clinics.csv",
    title: "Counts and ratings in clinics",
    analysis: {
      models: ["", "", "; zero ~ distance"].map((part) => `visits ~ arm + age + (1 | clinic)${part}`),
      families: ["poisson", "negative-binomial", "negative-binomial"],
      levels: ["rating=poor, fair, good, excellent"],
      of: ["arm"],
    },
  },
  MEDIATION_EXAMPLE,
];

export const FIRST_ANALYSIS: Analysis = { ...BLANK, ...EXAMPLES[0].analysis, example: EXAMPLES[0].name };

export const LOO_EXAMPLE = ["linear.npy", "quadratic.npy", "cubic.npy"];

/** The page may fetch nothing, so each file is a module of its own, which holds it as text or as a data address. */
const FILES = {
  ...import.meta.glob<string>("../../../../examples/{schools,reaction,clinics,mediation/trials}.csv", {
    query: "?raw",
    import: "default",
  }),
  ...import.meta.glob<string>("../../../../examples/loo/*.npy", { query: "?inline", import: "default" }),
};

export async function exampleFile(name: string): Promise<File> {
  const text = await FILES[Object.keys(FILES).find((path) => path.endsWith(`/${name}`)) as string]();
  if (name.endsWith(".csv")) return new File([text], name);
  return new File([Uint8Array.from(atob(text.split(",")[1]), (character) => character.charCodeAt(0))], name);
}
