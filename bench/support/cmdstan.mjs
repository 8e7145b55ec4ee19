// Finds CmdStan, from $CMDSTAN or beside conda's programs on PATH, and compiles the models in bench/stan.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchPath } from "./files.mjs";
import { runR } from "./r.mjs";
import { timeProgram } from "./time.mjs";

const homes = [
  process.env.CMDSTAN ?? [],
  process.env.PATH.split(delimiter).map((folder) => join(folder, "cmdstan")),
].flat();
export const cmdstan = homes.find((home) => existsSync(join(home, "makefile")));

/** The path of the compiled model, whose source is in bench/stan unless it is given. It is built once, in node_modules/.cache. */
export function compileStan(name, source = readFileSync(new URL(`../stan/${name}.stan`, import.meta.url), "utf8")) {
  const program = fileURLToPath(new URL(`../../node_modules/.cache/ockham-bench/${name}`, import.meta.url));
  mkdirSync(dirname(program), { recursive: true });
  if (!existsSync(program) || readFileSync(`${program}.stan`, "utf8") !== source) {
    writeFileSync(`${program}.stan`, source);
    const condaCompiler = join(dirname(cmdstan), "x86_64-conda-linux-gnu-c++");
    const compiler = existsSync(condaCompiler) ? [`CXX=${condaCompiler}`] : [];
    execFileSync("make", ["-C", cmdstan, ...compiler, "STAN_NO_RANGE_CHECKS=true", program], {
      stdio: ["ignore", "ignore", "inherit"],
    });
  }
  return program;
}

/**
 * Runs four chains with CmdStan's defaults on a JSON file of data. Gives their CPU milliseconds, and the least bulk ESS
 * of the columns that match a pattern. Compiling, preparing the data and reading the draws are not counted.
 */
export function sampleStan(program, data, draws, pattern) {
  const files = [1, 2, 3, 4].map(() => scratchPath("csv"));
  const times = files.map((file, chain) => {
    const sampling = ["sample", `num_warmup=${draws}`, `num_samples=${draws}`, `id=${chain + 1}`, "random", "seed=1"];
    return timeProgram(program, [...sampling, "data", `file=${data}`, "output", `file=${file}`], 1).cpu;
  });
  const ess = runR(`chains <- lapply(c(${files.map((file) => JSON.stringify(file))}), read.csv, comment.char = "#")
    columns <- grep(${JSON.stringify(pattern)}, names(chains[[1]]), value = TRUE)
    min(sapply(columns, function(name) posterior::ess_bulk(sapply(chains, "[[", name))))`);
  return { cpu: times.reduce((a, b) => a + b), ess };
}

/** A case's result, from each side's CPU milliseconds and least ESS. */
export function perEffectiveDraw(ours, peer, peerName) {
  const rate = ({ ess, cpu }) =>
    `${Math.round(ess)}, ${Math.round((1000 * ess) / cpu).toLocaleString("en")} a CPU second`;
  const remark = `least bulk ESS ${rate(ours)}${peer ? `; ${peerName} ${rate(peer)}` : ""}`;
  return { ours: ours.cpu / ours.ess, peer: peer && peer.cpu / peer.ess, peerName, remark };
}
