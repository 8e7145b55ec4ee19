/** The five views. All but the first load when they are first opened. */
import type { ComponentType } from "preact";
import type { Analysis } from "../analysis/analysis.ts";
import type { AnalysisState } from "../analysis/use-analysis.ts";
import type { OpenData } from "../data/use-data.ts";
import type { Answer } from "../engine/protocol.ts";
import type { Runs } from "../engine/use-runs.ts";
import { later } from "../shell/later.tsx";
import { CompareView } from "./compare/compare-view.tsx";
import type { StoppedStudy } from "./simulate/open-study.ts";

export interface ViewProps extends AnalysisState {
  data: OpenData;
  runs: Runs;
  choices: Answer<"choices">;
  /** False while another view is in front. A view stays alive behind it, and keeps its result. */
  shown: boolean;
  /** The files of log-likelihoods that have been opened. */
  looFiles: File[];
  setLooFiles(files: File[]): void;
  addLooFiles(files: File[]): void;
  /** A stopped study that has been opened from its file. */
  stopped?: StoppedStudy;
  setStopped(stopped?: StoppedStudy): void;
}

interface View {
  label: string;
  heading: string;
  lead: string;
  Component: ComponentType<ViewProps>;
}

export const VIEWS: Record<Analysis["view"], View> = {
  data: {
    label: "Data",
    heading: "See what was read",
    lead: "Check each column's type and missing values, and prepare the data for every other view.",
    Component: later(async () => (await import("./data/data-view.tsx")).TableView),
  },
  compare: {
    label: "Compare",
    heading: "Which of these models do the data support?",
    lead: "Edit a formula, and the comparison follows as you type. Linear, multilevel and generalised models, with nothing to install.",
    Component: CompareView,
  },
  model: {
    label: "Model",
    heading: "Read one model closely",
    lead: "Its coefficients and variance components, a test for each term, marginal means and residual checks.",
    Component: later(async () => (await import("./model/model-view.tsx")).ModelView),
  },
  simulate: {
    label: "Simulate",
    heading: "How do the tests behave in your design?",
    lead: "Set the truth, draw thousands of data sets on all your cores, and watch error rates and power fill in.",
    Component: later(async () => (await import("./simulate/simulate-view.tsx")).SimulateView),
  },
  bayes: {
    label: "Bayes",
    heading: "Compare Bayesian models by their predictions",
    lead: "Fit any formula or a multilevel mediation here, or bring log-likelihoods from Stan, brms or PyMC for PSIS-LOO.",
    Component: later(async () => (await import("./bayes/bayes-view.tsx")).BayesView),
  },
};
