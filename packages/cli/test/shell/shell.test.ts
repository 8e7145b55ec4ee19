import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  linkSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { version } from "../../../../package.json";

const cli = resolve("dist/node/cli.cjs");
const cwd = mkdtempSync(join(tmpdir(), "ockham-shell-"));
copyFileSync("examples/reaction.csv", join(cwd, "data.csv"));
afterAll(() => rmSync(cwd, { recursive: true }));

const ockham = (...args) => spawnSync(process.execPath, [cli, ...args], { cwd, encoding: "utf8" });
const inShell = (script, ...args) =>
  spawnSync("sh", ["-c", script, "sh", process.execPath, cli, ...args], { cwd, encoding: "utf8" });
const read = (name) => readFileSync(join(cwd, name), "utf8");
const FIT = ["fit", "data.csv", "rt ~ age"];

test("--version and --help succeed", () => {
  expect(ockham("--version")).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(ockham("means", "--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("Examples:") });
});

describe("a failure", () => {
  test("that is a refusal has status 1 and one message", () => {
    const { status, stdout, stderr } = ockham("fit", "data.csv", "rt ~ agee");
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toMatch(/^error: .*Did you mean "age"\?\n$/);
  });

  test.each([
    [["fit", "data.csv", "rt ~ agee"], 1, "unknown-column"],
    [["means", "data.csv", "rt ~ age"], 2, "usage"],
  ])("is JSON on request: %j", (args, expected, code) => {
    const { status, stdout } = ockham(...args, "--format", "json");
    expect([status, JSON.parse(stdout).error.code]).toEqual([expected, code]);
  });

  test("of the command's name has status 2 and a suggestion", () => {
    expect(ockham("trems")).toMatchObject({ status: 2, stderr: expect.stringContaining("Did you mean terms?") });
  });
});

describe("files", () => {
  test("take their format from their name, and plots go beside them", () => {
    expect(ockham("check", "data.csv", "rt ~ age", "-o", "checks.html", "--plots", "figures")).toMatchObject({
      status: 0,
      stdout: "",
    });
    expect(read("checks.html")).toMatch(/^<!doctype html>.*<svg/s);
    expect(readdirSync(join(cwd, "figures"))).toEqual([
      "equal-variance.svg",
      "leverage.svg",
      "linearity.svg",
      "normality.svg",
    ]);
  });

  test("are replaced only with --force", () => {
    writeFileSync(join(cwd, "earlier.json"), "earlier");
    expect([ockham(...FIT, "-o", "earlier.json").status, read("earlier.json")]).toEqual([1, "earlier"]);
    ockham(...FIT, "-o", "earlier.json", "--force");
    expect(JSON.parse(read("earlier.json")).n).toBe(240);
  });

  test("never replace the input, under any name", () => {
    linkSync(join(cwd, "data.csv"), join(cwd, "alias.csv"));
    expect(ockham(...FIT, "-o", "alias.csv", "--force").stderr).toContain("this command's input");
    expect(read("data.csv")).toBe(readFileSync("examples/reaction.csv", "utf8"));
  });

  test("never replace an option's input, or standard input", () => {
    writeFileSync(join(cwd, "new.csv"), "age\n40\n");
    const predicted = ockham("predict", "data.csv", "rt ~ age", "--new", "new.csv", "-o", "new.csv", "--force");
    expect([predicted.stderr, read("new.csv")]).toEqual([expect.stringContaining("command's input"), "age\n40\n"]);
    const piped = inShell('"$@" < data.csv', "fit", "-", "rt ~ age", "-o", "data.csv", "--force");
    expect(piped.stderr).toContain("this command's input");
  });

  test("stay as they were when the disk takes no more", () => {
    writeFileSync(join(cwd, "kept.json"), "earlier");
    const before = readdirSync(cwd);
    const full = inShell('ulimit -f 1; "$@"', "predict", "data.csv", "rt ~ age", "-o", "kept.json", "--force");
    expect([full.status, read("kept.json"), readdirSync(cwd)]).toEqual([1, "earlier", before]);
  });

  test("keep their links and permissions when they are replaced", () => {
    writeFileSync(join(cwd, "private.json"), "earlier", { mode: 0o600 });
    symlinkSync("private.json", join(cwd, "link.json"));
    ockham(...FIT, "-o", "link.json", "--force");
    expect([JSON.parse(read("private.json")).n, statSync(join(cwd, "private.json")).mode & 0o777]).toEqual([
      240, 0o600,
    ]);
  });

  test.each([
    [["-o", "report.pdf"], "makes no .pdf file"],
    [["-o", "/proc/report.txt"], "/proc/report.txt cannot be written"],
    [["--plots", "data.csv/figures"], "is a file, and not a folder"],
  ])("are refused before the work: %j", (args, message) => {
    expect(ockham("fit", "absent.csv", "rt ~ age", ...args).stderr).toContain(message);
  });
});

test("--at takes several columns, and CSV sends its notes to standard error", () => {
  const args = ["--of", "smoker", "--by", "age", "--at", "age=30,70,smoker=never,former", "--format", "csv"];
  const { stdout, stderr } = ockham("means", "data.csv", "rt ~ smoker * (age + sex)", ...args);
  expect(stdout.match(/^\d+,\w+,/gm)).toEqual(["30,never,", "30,former,", "70,never,", "70,former,"]);
  expect(stderr).toMatch(/^Note: .*interaction with sex/);
});

test("a reader that closes the pipe ends the command quietly", async () => {
  const child = spawn(process.execPath, [cli, ...FIT], { cwd });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: [] });
});

test.runIf(process.platform === "linux")(
  "a fit runs under a 2 GB limit on addresses, and keeps its exit status",
  () => {
    const limited = (formula) => {
      const call = [process.execPath, cli, "fit", "examples/schools.csv", formula, "--format", "json"];
      return spawnSync("bash", ["-c", 'ulimit -v 2097152; "$@"', "bash", ...call], { encoding: "utf8" });
    };
    expect(JSON.parse(limited("score ~ ses + (1 | school)").stdout).converged).toBe(true);
    expect(limited("score ~ nothing").status).toBe(1);
  },
);
