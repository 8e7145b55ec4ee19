import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { cli, STUDY, workspace } from "./commands.ts";

const POLL = { timeout: 60_000, interval: 5 };

test("shards merge to the result of one run, and missing ones are named", () => {
  const { run, json, path, read } = workspace();
  const whole = json("simulate study.yaml --per-replicate whole.csv");
  run("simulate study.yaml --folder run --shard 3/4 --per-replicate each.csv");
  expect(json("merge run").error).toMatchObject({
    code: "missing-shards",
    message: expect.stringContaining("unfinished: 1-2,4."),
  });
  expect(existsSync(path("run/result.json"))).toBe(false);
  expect(json("simulate study.yaml --folder run --shard 1/5").error.code).toBe("different-study");
  expect(json("simulate run --per-replicate each.csv")).toEqual(whole);
  expect(read("each.csv")).toBe(read("whole.csv"));
  expect(json("merge run --output run/shard-1-of-4.json --force").error.code).toBe("cannot-write");
  expect(JSON.parse(read("run/result.json"))).toEqual(whole);
  expect(run("merge run --format csv").stdout).toBe(read("run/result.csv"));
  expect(read("run/report.html")).toContain("<svg");
});

test("after Ctrl-C, kill -9 and a disk that takes no more, the same command resumes to the same files", async () => {
  const { run, start, path, read, options } = workspace();
  const line = (name) =>
    `simulate study.yaml --replicates 10000 --workers 1 --folder ${name} --per-replicate ${name}.csv`;
  const size = () => statSync(path("broken.csv"), { throwIfNoEntry: false })?.size ?? 0;
  const stop = async (signal) => {
    const before = size();
    const child = start(line("broken"));
    await vi.waitUntil(() => size() > before + 5000, POLL);
    child.kill(signal);
    return once(child, "exit");
  };
  const limited = spawnSync(
    "sh",
    ["-c", 'ulimit -f 64; exec "$@"', "sh", process.execPath, cli, ...line("broken").split(" ")],
    options,
  );
  expect([limited.status, limited.stderr]).toEqual([1, expect.stringContaining("broken.csv cannot be written")]);
  expect(await stop("SIGINT")).toEqual([130, null]);
  expect(JSON.parse(read("broken/shard-1-of-1.json")).content.tallies[0].replicates).toBeGreaterThan(0);
  expect(await stop("SIGKILL")).toEqual([null, "SIGKILL"]);

  expect(run(line("broken")).stdout).toBe(run(line("whole")).stdout);
  expect(read("broken/result.json")).toBe(read("whole/result.json"));
  expect(read("broken.csv") === read("whole.csv")).toBe(true);
  expect(read("whole.csv").split("\n")).toHaveLength(1 + 2 * 2 * 10_000 + 1);
});

test("a folder is refused for another study or other data, and is left as it was", () => {
  const { run, json, write, read, path } = workspace();
  const contents = () => readdirSync(path("run")).map((name) => read(`run/${name}`));
  const result = json("simulate study.yaml --folder run");
  const before = contents();
  expect(json("simulate study.yaml --folder run --seed 2").error.code).toBe("different-study");
  write("study.yaml", `# Only a comment is new.\n${STUDY}`);
  expect(json("simulate study.yaml --folder run")).toEqual(result);
  write("rows.csv", read("rows.csv").replace("g0,0", "g0,1"));
  expect(run("simulate study.yaml --folder run").stderr).toContain("other settings or data");
  expect(contents()).toEqual(before);
});

test("a folder of version 1 resumes, but not once it is damaged or from a newer release", () => {
  const { json, write, read, path } = workspace();
  cpSync(new URL("fixtures/folder-v1", import.meta.url), path("run"), { recursive: true });
  const checkpoint = read("run/shard-1-of-2.json");
  write("run/shard-1-of-2.json", checkpoint.replace('"failed":0', '"failed":1'));
  expect(json("simulate run").error.code).toBe("damaged-checkpoint");
  write("run/shard-1-of-2.json", checkpoint.replace('"version":1', '"version":99'));
  expect(json("simulate run").error.code).toBe("newer-format");
  write("run/shard-1-of-2.json", checkpoint);
  const rates = ({ conditions }) => conditions.map(({ replicates, tests }) => [replicates, tests[0].boundary]);
  expect(rates(json("simulate run"))).toEqual(rates(json("simulate study.yaml")));
});

test("no file of the user's is written over", () => {
  const { json, run, write, read } = workspace();
  const rows = read("rows.csv");
  write("result.json", "mine");
  expect(json("simulate study.yaml --folder .").error.code).toBe("output-exists");
  write("mine.csv", "mine");
  expect(json("simulate study.yaml --per-replicate mine.csv").error.code).toBe("output-exists");
  expect(json("simulate study.yaml --per-replicate each.xlsx").error.code).toBe("unknown-ending");
  expect(run("simulate study.yaml --per-replicate rows.csv --force").status).toBe(1);
  expect(run("replicate study.yaml --output rows.csv --force").status).toBe(1);
  expect(run("simulate study.yaml --per-replicate same.csv --output same.csv").status).toBe(2);
  expect([read("result.json"), read("rows.csv")]).toEqual(["mine", rows]);
});

test("a resumed study refuses a file that another study has written to, until it is told to run again", () => {
  const { run, json, read } = workspace();
  const line = "simulate study.yaml --folder run --per-replicate each.csv";
  run(line);
  const own = read("each.csv");
  run("simulate study.yaml --seed 2 --replicates 70 --per-replicate each.csv --force");
  const other = read("each.csv");
  expect([json(line).error.code, read("each.csv")]).toEqual(["damaged-checkpoint", other]);
  run(`${line} --force`);
  expect(read("each.csv")).toBe(own);
});

test("a per-replicate file that is being replaced stays whole until the new one is", () => {
  const { run, read, write, options } = workspace();
  write("each.csv", "earlier");
  const line = "simulate study.yaml --folder run --per-replicate each.csv --force";
  const call = ["-c", 'ulimit -f 32; exec "$@"', "sh", process.execPath, cli, ...line.split(" ")];
  expect([spawnSync("sh", call, options).status, read("each.csv")]).toEqual([1, "earlier"]);
  run(line);
  expect(read("each.csv").split("\n")).toHaveLength(242);
});

test.runIf(process.platform === "linux").each(["SIGTERM", "SIGUSR1", "SIGKILL"])(
  "under a limit on addresses, %s stops the study itself, and opens no debugger",
  async (signal) => {
    const { path, options } = workspace();
    const line = "simulate study.yaml --replicates 100000000 --workers 1 --folder run";
    const call = ["-c", 'ulimit -v 3000000; exec "$@"', "sh", process.execPath, cli, ...line.split(" ")];
    const launcher = spawn("sh", call, options);
    await vi.waitUntil(() => existsSync(path("run/shard-1-of-1.json")), POLL);
    launcher.kill(signal);
    // The stream ends only when both processes have.
    expect((await launcher.stderr.toArray()).join("")).toBe("Stopped. The same command resumes.\n");
  },
);

test("a replicate's data, written out, give its results again", () => {
  const { run, json, read } = workspace();
  run("simulate study.yaml --per-replicate each.csv");
  run("replicate study.yaml --condition 2 --replicate 17 --output one.csv");
  const row = read("each.csv")
    .split("\n")
    .find((line) => line.startsWith("2,17,2,"));
  expect(json("fit one.csv y~x+(1|g) --ml").deviance).toBeCloseTo(Number(row.split(",")[5]), 7);
});

test("a worker that dies ends the command with an error", () => {
  const { json, write, options, path } = workspace();
  write("die.cjs", 'if (!require("node:worker_threads").isMainThread) process.exit(3);');
  options.env.NODE_OPTIONS = `--require ${JSON.stringify(path("die.cjs"))}`;
  expect(json("simulate study.yaml").error.code).toBe("worker-died");
});

test.each(["--shard 1/2", "--folder run --shard 0/2", "--workers none"])("%s is a wrong call", (options) => {
  expect(workspace().run(`simulate study.yaml ${options}`).status).toBe(2);
});
