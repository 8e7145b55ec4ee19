/** How nlme, mmrm and glmmTMB spell residual and sigma parts, so that a formula in their words gets ours as its cure. */
import { syntaxError } from "./tokens.ts";

/** Our structure, and whether each time has an SD of its own beside it. */
const CORRELATIONS = new Map<string, [string, boolean]>([
  ["corAR1", ["ar1", false]],
  ["corCAR1", ["car1", false]],
  ["corExp", ["car1", false]],
  ["corCompSymm", ["cs", false]],
  ["corSymm", ["us", false]],
  ["corARMA", ["toep", false]],
  ["ar1h", ["ar1", true]],
  ["hetar1", ["ar1", true]],
  ["csh", ["cs", true]],
  ["toeph", ["toep", true]],
  ["sp_exp", ["car1", false]],
  ["ad", ["us", false]],
  ["adh", ["us", false]],
]);

const SPREADS = new Map([
  ["varIdent", (name: string) => name],
  ["varExp", (name: string) => name],
  ["varPower", (name: string) => `log(${name})`],
]);

const CALL = new RegExp(`(?<![\\w.\`"'])(${[...CORRELATIONS.keys(), ...SPREADS.keys()].join("|")})\\s*\\(([^()]*)`);

/** Throws if a formula that could not be read calls one of those functions. */
export function refuseOtherSpellings(source: string): void {
  const call = typeof source === "string" ? CALL.exec(source) : null;
  if (!call) return;
  const [, name, inside] = call;
  const [before, after] = (inside.split("~").at(-1) as string)
    .split(",")[0]
    .split("|")
    .map((side) => side.trim());
  const spread = SPREADS.get(name);
  const [structure, byTime] = CORRELATIONS.get(name) ?? [];
  const time = before && (before !== "1" || structure === "cs") ? before : "time";
  const parts = spread
    ? `sigma ~ ${spread(before && before !== "1" ? before : (after ?? "group"))}`
    : `residual ~ ${structure}(${time} | ${after ?? 1})${byTime ? `; sigma ~ factor(${time})` : ""}`;
  const nearest = ["ad", "adh", "corARMA"].includes(name) ? " for a structure that contains it" : "";
  throw syntaxError(
    source,
    call.index,
    `${name}() is another program's spelling. Remove it, and end the formula with ; ${parts}${nearest}.`,
  );
}
