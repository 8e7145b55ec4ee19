// Times Ockham beside its peers in one run, and prints each ratio beside its target.
// Usage: npm run bench [-- FILE...] [--only TEXT] [--all] [--alone] [--list] [--tiny]; a FILE is a name in bench/cases.
// A case that is marked `slow` runs only with --all, or where --only names it. --alone leaves the fits' peers out.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { hasR } from "./support/r.mjs";

const flag = { type: "boolean", default: false };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, all: flag, alone: flag, list: flag, tiny: flag },
});
const files = positionals.length
  ? positionals.map((name) => `${name}.mjs`)
  : readdirSync(new URL("cases", import.meta.url));

const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");
const duration = (ms) =>
  ms >= 1000 ? `${figure(ms / 1000)} s` : ms >= 1 ? `${figure(ms)} ms` : `${figure(ms * 1000)} µs`;

/** A case gives { ours, peer } in milliseconds, for a ratio; or { value, unit }, for a figure of its own. */
function row({ name, target, limit }, { ours, peer, peerName = "", value, unit = "", remark = "" }) {
  const reached = value ?? (peer ? peer / ours : undefined);
  const suffix = value === undefined ? "×" : unit;
  const short = reached !== undefined && (reached < target || reached > limit);
  const goal =
    target === undefined ? (limit === undefined ? "" : `≤ ${figure(limit)}${suffix}`) : `${figure(target)}${suffix}`;
  const result = reached === undefined ? "" : `${figure(reached)}${suffix}${short ? " (short)" : ""}`;
  return `| ${[name, ours ? duration(ours) : "", peer ? `${peerName} ${duration(peer)}` : "", result, goal, remark].join(" | ")} |`;
}

const isChosen = ({ name, slow }) => (values.only === undefined ? values.all || !slow : name.includes(values.only));

/** One case's failure does not lose the others' results. */
async function outcomeOf(item) {
  try {
    return await item.run(values);
  } catch (error) {
    process.exitCode = 1;
    return { remark: `failed: ${error.message.split("\n")[0]}` };
  }
}

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
if (!hasR) console.log("Rscript is not on PATH, so Ockham is timed alone.");
console.log("\n| Work | Ockham | Peer | Result | Target | Remark |\n|---|---|---|---|---|---|");
for (const file of files) {
  const { cases } = await import(`./cases/${file}`);
  for (const item of cases.filter(isChosen)) {
    console.log(row(item, values.list ? { remark: file } : await outcomeOf(item)));
  }
}
