import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test, vi } from "vitest";
import { workspace } from "./commands.ts";

const POLL = { timeout: 100_000, interval: 100 };
const env = {};
const slurm = (program, ...args) => execFileSync(program, args, { env: { ...process.env, ...env }, encoding: "utf8" });
const untilIdle = () => vi.waitUntil(() => slurm("squeue", "--noheader") === "", POLL);

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "slurm-"));
  env.SLURM_CONF = join(folder, "slurm.conf");
  const script = fileURLToPath(new URL("../../../../scripts/slurm.sh", import.meta.url));
  const cluster = spawn("bash", [script, folder, ...(await freePorts(2))], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(cluster, "exit");
  expect(String(await Promise.race([once(cluster.stdout, "data"), ended]))).toBe("ready\n");
  return async () => {
    cluster.stdin.end();
    await ended;
    rmSync(folder, { recursive: true });
  };
});

test("an array and its merge give the local result, in a folder with an awkward name", async () => {
  const { json, read, write } = workspace(env, "it's 100%j $(true) ");
  const local = json("simulate study.yaml");
  const jobs = json("submit study.yaml --folder run --shards 3 --per-replicate each.csv -- --time=7 --hold");
  expect(slurm("scontrol", "show", "job", jobs.arrayJob)).toContain("TimeLimit=00:07:00");
  write("study.yaml", "The jobs run the study as it was submitted.");
  slurm("scontrol", "release", `${jobs.arrayJob},${jobs.mergeJob}`);
  await untilIdle();
  expect(JSON.parse(read("run/result.json"))).toEqual(local);
  expect(read("run/logs/shard-2.log")).toContain("Shard 2 of 3 is finished.");
  expect(read("each-3-of-3.csv")).toContain("\n1,41,1,");
  expect(read("each.csv").split("\n")).toHaveLength(242);
});

test("a cancelled task is named by the merge, and submitting again runs it alone", async () => {
  const { json, read, path } = workspace(env);
  const jobs = json("submit study.yaml --folder run --shards 3 -- --hold");
  slurm("scancel", `${jobs.arrayJob}_2`);
  slurm("scontrol", "release", `${jobs.arrayJob}_[1,3]`);
  slurm("scontrol", "release", jobs.mergeJob);
  await untilIdle();
  expect(read("run/logs/merge.log")).toContain("missing or unfinished: 2.");
  expect(existsSync(path("run/result.json"))).toBe(false);
  expect(json("submit run").shards).toBe("2");
  await untilIdle();
  expect(JSON.parse(read("run/result.json"))).toEqual(json("simulate study.yaml"));
});

test("a task that is requeued while it runs goes on from its checkpoint", async () => {
  const { json, read, path } = workspace(env);
  const { arrayJob } = json("submit study.yaml --replicates 200000 --folder run --shards 1");
  await vi.waitUntil(() => existsSync(path("run/shard-1-of-1.json")), POLL);
  slurm("scontrol", "requeue", `${arrayJob}_1`);
  await untilIdle();
  expect(read("run/logs/shard-1.log")).toMatch(/Stopped.*is finished/s);
  expect(JSON.parse(read("run/result.json"))).toEqual(json("simulate study.yaml --replicates 200000"));
});

test("an option that Slurm refuses is reported in its words", () => {
  const { error } = workspace(env).json("submit study.yaml --folder run --shards 2 -- --partition=absent");
  expect(error).toMatchObject({ code: "slurm-failed", message: expect.stringMatching(/invalid partition/i) });
});

test("an array that is refused leaves the folder free, and one that is queued is not queued twice", async () => {
  const { json, read } = workspace(env);
  expect(json("submit study.yaml --folder run --shards 1001").error.message).toContain("fewer --shards");
  const first = json("submit study.yaml --folder run --shards 3 --throttle 2 -- --quiet -HQ");
  expect(slurm("scontrol", "show", "job", first.arrayJob)).toContain("ArrayTaskThrottle=2");
  expect(json("submit run")).toMatchObject({ shards: null, queued: "1-3", mergeJob: first.mergeJob });
  slurm("scancel", `${first.arrayJob}_2`);
  const second = json("submit run");
  expect(second).toMatchObject({ shards: "2", queued: "1,3" });
  slurm("scancel", first.mergeJob);
  slurm("scontrol", "release", `${first.arrayJob}_[1,3]`);
  await untilIdle();
  expect(JSON.parse(read("run/result.json"))).toEqual(json("simulate study.yaml"));
});

test("the warning that --signal asks for makes a task save its checkpoint and stop", async () => {
  const { json, read, path } = workspace(env);
  const { arrayJob } = json("submit study.yaml --replicates 100000000 --folder run --shards 1 -- --signal=B:USR1@60");
  await vi.waitUntil(() => existsSync(path("run/shard-1-of-1.json")), POLL);
  slurm("scancel", "--batch", "--signal=USR1", `${arrayJob}_1`);
  await untilIdle();
  expect(read("run/logs/shard-1.log")).toBe("Stopped. The same command resumes.\n");
});
