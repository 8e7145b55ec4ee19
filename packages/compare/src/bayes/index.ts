export { bayes } from "./bayes.ts";
export { compareBayes } from "./comparison.ts";
export { bayesDocument } from "./document/document.ts";
export { bayesDrawsCsv, bayesLogLikelihoodCsv } from "./exports.ts";
export type { BayesOptions, BayesProgress } from "./options.ts";
export type { BayesEstimate, BayesFit, BayesResult } from "./result.ts";
export { readBayes } from "./saved.ts";
