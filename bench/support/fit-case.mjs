// A benchmark of one fit beside R's: by ML, from columns in memory to the deviance, estimates and standard errors.
import { fit } from "../../dist/node/index.js";
import { rFrame, timeR } from "./r.mjs";
import { shuffled } from "./synthetic.mjs";
import { timeFresh } from "./time.mjs";

/**
 * The rows are put in random order. Ockham gets a fresh copy of the columns for each call, and R a data frame in which
 * text and the formula's grouping variables are factors already.
 *
 * - `options` go to `fit`, and `convert` gives it the data in another form.
 * - `peer` is { name, library, call, factors }, where `call` fits the data frame `d` and `factors` names more of them.
 *   The default is lm, lmer, glm or glmer.
 * - `slow` leaves the case out of a run that does not ask for it.
 */
export function fitCase(name, target, formula, makeData, { options = {}, convert, peer, slow } = {}) {
  const { name: peerName, library, call, factors = [] } = peer ?? usualPeer(formula, options.family);
  const work = (data) => fit(data, formula, { reml: false, ...options });
  const run = async ({ tiny, alone }) => {
    const columns = shuffled(makeData());
    const data = convert ? convert(columns) : columns;
    const { ms: ours, value: model } = await timeFresh(data, work, { tiny });
    const setup = () => `library(${library}); d <- ${rFrame(columns, [...groupingVariables(formula), ...factors])}`;
    const theirs = tiny || alone ? undefined : timeR(setup(), call, "-2 * c(logLik(value))");
    const excess = model.deviance - theirs?.value;
    const remark = Math.abs(excess) > 1e-4 ? `deviance ${excess.toPrecision(2)} from the peer's` : "";
    return { ours, peer: theirs?.ms, peerName, remark };
  };
  return { name, target, slow, run };
}

function usualPeer(formula, family) {
  const name = `${family ? "g" : ""}${formula.includes("|") ? "lmer" : "lm"}`;
  const setting = family ? `, family = ${family}` : name === "lmer" ? ", REML = FALSE" : "";
  return { name, library: "lme4", call: `${name}(${formula}, d${setting})` };
}

function groupingVariables(formula) {
  return [...formula.matchAll(/\|([^|)]+)/g)].flatMap(([, grouping]) => grouping.match(/\w+/g));
}
