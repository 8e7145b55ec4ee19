/** What each of a model's checks found, in a plain sentence. */
import type { Span } from "../../report/document.ts";
import {
  apaChiSquare,
  apaF,
  apaP,
  apaZ,
  formatEstimate,
  formatList,
  formatNumber,
  formatPercent,
  sentence,
} from "../../report/format.ts";
import { counted, listed } from "../../wording.ts";
import type { Checks } from "../check/check.ts";
import type { ClusterInfluence } from "../check/clusters.ts";
import type { Normality } from "../check/normality.ts";

/** `concern` names what needs a look, for the report's first paragraph; it is null where nothing does. */
export interface Finding {
  concern: string | null;
  text: Span[];
}

const ALPHA = 0.05;

/** Rules of thumb for what is large enough to matter. */
const LARGE = { skewness: 1, kurtosis: 3, cook: 0.5, shift: 1, seInflation: Math.sqrt(5) };

const two = (value: number): string => formatNumber(value, { decimals: 2 });

export function linearityFinding({ linearity, family }: Checks): Finding {
  if (!linearity)
    return {
      concern: null,
      text: ["Linearity is not tested, since the model's predictions leave no curve that could be estimated."],
    };
  const { statistic, df1, df2, p } = linearity;
  const test = sentence`RESET, ${df2 === null ? apaChiSquare(statistic, df1, p) : apaF(statistic, df1, df2, p)}`;
  const scale = family === "gaussian" ? "" : " on the link scale";
  if (p >= ALPHA)
    return { concern: null, text: sentence`There is no sign of a curve that the model misses${scale} (${test}).` };
  const size =
    df2 === null
      ? ""
      : ` It accounts for ${formatPercent((statistic * df1) / (statistic * df1 + df2))} of the residual variance.`;
  const cure = `Try a transformed predictor, a poly() term or an interaction${family === "gaussian" ? ", or a transformed outcome" : ""}.`;
  return {
    concern: "linearity",
    text: sentence`The residuals follow a curve that the model misses${scale} (${test}).${size} ${cure}`,
  };
}

export function equalVarianceFinding({ equalVariance }: Checks): Finding {
  if (!equalVariance)
    return {
      concern: null,
      text: ["Equal variance is not tested, since there is nothing for the spread to depend on."],
    };
  const { statistic, df, p } = equalVariance;
  const test = sentence`Koenker's Breusch-Pagan test, ${apaChiSquare(statistic, df, p)}`;
  if (p >= ALPHA)
    return {
      concern: null,
      text: sentence`There is no sign that the residuals' spread depends on the predictors (${test}).`,
    };
  const cure = "A transformed outcome or precision weights may even it out.";
  return {
    concern: "equal variance",
    text: sentence`The residuals' spread depends on the predictors (${test}), so the standard errors may be off. ${cure}`,
  };
}

/** `subject` is a plural that can start a sentence. */
export function normalityFinding(
  { statistic, p, skewness, kurtosis }: Normality,
  subject: string,
  concern: string,
): Finding {
  if (skewness === null || kurtosis === null)
    return { concern: null, text: [`${subject} are too few or too alike to judge.`] };
  const shape = `skewness = ${two(skewness)}, excess kurtosis = ${two(kurtosis)}`;
  if (statistic === null || p === null) {
    const far = Math.abs(skewness) > LARGE.skewness || Math.abs(kurtosis) > LARGE.kurtosis;
    const verdict = far ? "are far from normal in shape" : "are roughly normal in shape";
    return {
      concern: far ? concern : null,
      text: [`${subject} ${verdict} (${shape}). No test is run on more than 5,000 values; see their quantile plot.`],
    };
  }
  const test = sentence`Shapiro-Wilk ${{ italic: "W" }} = ${formatNumber(statistic, "proportion")}, ${apaP(p)}; ${shape}`;
  const verdict = p < ALPHA ? "depart from" : "are consistent with";
  return {
    concern: p < ALPHA ? concern : null,
    text: sentence`${subject} ${verdict} a normal distribution (${test}).`,
  };
}

export function dispersionFindings({ overdispersion, zeros, family }: Checks): Finding[] {
  const findings: Finding[] = [];
  if (overdispersion) {
    const { ratio, statistic, df, p } = overdispersion;
    const test = sentence`dispersion ratio = ${two(ratio)}, Pearson ${apaChiSquare(statistic, df, p)}`;
    const cure =
      family === "poisson"
        ? "Try --family negative-binomial."
        : "Try a random intercept for each row, or look for a missing predictor.";
    findings.push(
      p < ALPHA
        ? {
            concern: "overdispersion",
            text: sentence`The outcome varies more than the model allows (${test}), so the standard errors are too small. ${cure}`,
          }
        : { concern: null, text: sentence`There is no sign of overdispersion (${test}).` },
    );
  }
  if (zeros) {
    const { observed, expected, statistic, p } = zeros;
    const verdict =
      p < ALPHA ? `That is too ${statistic > 0 ? "many" : "few"} for the model.` : "That is within chance.";
    const text = sentence`The outcome is zero in ${counted(observed, "row")}, where the model expects ${formatNumber(expected, { decimals: 1 })} (${apaZ(statistic, p)}). ${verdict}`;
    findings.push({ concern: p < ALPHA ? "the number of zeros" : null, text });
  }
  return findings;
}

export function influenceFinding({ influence: { maxCook, maxLeverage, outlier, rows } }: Checks): Finding {
  const pulls = maxCook > LARGE.cook;
  const strays = outlier !== null && outlier.p < ALPHA;
  const sizes = `Cook's distance is ${formatEstimate(maxCook)}, and the largest leverage ${formatNumber(maxLeverage, "proportion")}`;
  const pull = `${pulls ? `Row ${rows[0].row} has` : "No single row has"} a strong pull on the estimates: the largest ${sizes}.`;
  const stray = outlier
    ? sentence` The largest residual, in row ${String(outlier.row)}, is ${strays ? "more" : "no more"} than chance explains (${two(outlier.statistic)} ${{ italic: "SD" }}, Bonferroni ${apaP(outlier.p)}).`
    : [];
  const cure = pulls || strays ? " Look for an error in the data, and compare the results with and without it." : "";
  return { concern: pulls || strays ? "unusual rows" : null, text: sentence`${pull}${stray}${cure}` };
}

export function collinearityFinding({ collinearity }: Checks): Finding {
  const high = collinearity.filter(({ seInflation }) => seInflation === null || seInflation > LARGE.seInflation);
  if (high.length === 0) return { concern: null, text: ["No term overlaps with the others enough to matter."] };
  const found = `Overlap with the other terms more than doubles the standard errors of ${listed(high.map(({ term }) => term))}.`;
  if (high.every(({ interacts }) => interacts)) {
    return {
      concern: null,
      text: [`${found} That is usual for an interaction and its parts, and leaves the interaction's test as it is.`],
    };
  }
  const cure = "That does not bias the estimates, but makes these terms hard to tell apart. For a power, use poly().";
  return { concern: "collinearity", text: [`${found} ${cure}`] };
}

export function clusterFinding({ group, clusters, refitted }: ClusterInfluence): Finding {
  const moving = refitted.filter(({ shift }) => Math.abs(shift ?? 0) > LARGE.shift).map(({ label }) => label);
  const needed = refitted.filter(({ shift }) => shift === null).map(({ label }) => label);
  const which =
    refitted.length === clusters
      ? `each of the ${counted(clusters, "cluster")} of ${group}`
      : `${refitted.length > 1 ? `each of the ${refitted.length} clusters` : "the one cluster"} of ${group} with most influence to first order, out of ${formatNumber(clusters, "integer")}`;
  const verdict = moving.length > 0 ? `Leaving out ${formatList(moving, "or")} moves` : "No omission moves";
  const impossible =
    needed.length > 0 ? ` The model cannot be estimated in full without ${formatList(needed, "or")}.` : "";
  return {
    concern: moving.length > 0 ? `influential clusters of ${group}` : null,
    text: [
      `The model was refitted without ${which}. ${verdict} a fixed effect by more than one standard error.${impossible}`,
    ],
  };
}
