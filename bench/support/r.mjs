// Runs the peers in R, on one core.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { scratchPath, writeCsv } from "./files.mjs";

export const hasR = spawnSync("Rscript", ["--version"]).status === 0;
export const oneCore = { ...process.env, OPENBLAS_NUM_THREADS: "1", OMP_NUM_THREADS: "1" };

/** Writes R code to a file, and returns the path. */
export function rScript(code) {
  const path = scratchPath("R");
  writeFileSync(path, code);
  return path;
}

/** The value of the last expression of some R code. */
export function runR(code) {
  const output = scratchPath("json");
  const script = rScript(`value <- suppressMessages(suppressWarnings({\n${code}\n}))
    jsonlite::write_json(value, ${JSON.stringify(output)}, auto_unbox = TRUE, digits = NA, na = "null")`);
  execFileSync("Rscript", [script], { env: oneCore, stdio: ["ignore", "ignore", "inherit"] });
  return JSON.parse(readFileSync(output, "utf8"));
}

/** An R expression for a data frame of the columns, in which text and the columns named in `factors` are factors. */
export function rFrame(columns, factors = []) {
  const classes = Object.entries(columns).map(([name, values]) =>
    factors.includes(name) || typeof values[0] === "string" ? '"factor"' : '"numeric"',
  );
  return `read.csv(${JSON.stringify(writeCsv(columns))}, colClasses = c(${classes}))`;
}

/** An R expression for a list of cases, in each of which typed arrays are vectors. */
export function rCases(cases) {
  const path = scratchPath("json");
  writeFileSync(
    path,
    JSON.stringify(cases, (_, value) => (value instanceof Float64Array ? [...value] : value)),
  );
  return `jsonlite::read_json(${JSON.stringify(path)}, simplifyVector = TRUE, simplifyDataFrame = FALSE)`;
}

/**
 * The CPU milliseconds of the R expression `work`, after `setup`; undefined without R. It is the median of three
 * rounds of at least 0.3 seconds, after a warm-up, but work of over two seconds is run once. The result's `value` is
 * the expression `read`, which is not timed, and in which `value` is what `work` gave.
 */
export function timeR(setup, work, read = "value") {
  if (!hasR) return undefined;
  return runR(`${setup}
    work <- function() { ${work} }
    cpu <- function(times) sum(system.time(for (i in seq_len(times)) value <<- work())[1:2]) / times
    value <- NULL
    seconds <- cpu(1)
    if (seconds <= 2) {
      times <- if (seconds > 1) 1 else ceiling(0.3 / max(cpu(1), 0.002))
      seconds <- median(replicate(3, cpu(times)))
    }
    list(ms = 1000 * seconds, value = ${read})`);
}
