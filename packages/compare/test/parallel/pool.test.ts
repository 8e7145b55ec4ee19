import { OckhamError } from "@ockham/core-wasm";
import { transfer } from "comlink";
import { expect, test, vi } from "vitest";
import { withPool } from "../../src/parallel/pool.ts";
import { serve } from "../../src/parallel/serve.ts";

vi.mock("../../src/parallel/areas.ts", () => ({
  areas: {
    trial: async () => ({
      square: (x) => x * x,
      sum: (values) => values.reduce((a, b) => a + b),
      tell: (listener) => listener("halfway"),
      hang: () => new Promise(() => {}),
      refuse() {
        throw new OckhamError("unknown-column", "No such column.");
      },
    }),
  },
}));

/** Workers that run in this thread, behind real message ports. */
function localWorkers() {
  const made = [];
  const createWorker = () => {
    const { port1, port2 } = new MessageChannel();
    serve(port2);
    made.push(Object.assign(port1, { terminate: vi.fn(() => port1.close()) }));
    return port1;
  };
  return { made, createWorker };
}

const runOne = (options, ...call) =>
  withPool("trial", options, async (pool) => (await pool.map([0], (_, worker) => worker.run(...call)))[0]);

test("answers keep their order, only the workers in need start, and all are stopped", async () => {
  const { made, createWorker } = localWorkers();
  const squares = await withPool("trial", { workers: 8, createWorker }, (pool) =>
    pool.map([1, 2, 3], (x, worker) => worker.run("square", x)),
  );
  expect(squares).toEqual([1, 4, 9]);
  expect(made.map((worker) => worker.terminate.mock.calls.length)).toEqual([1, 1, 1]);
});

test("a buffer can be transferred, and a callback stays behind", async () => {
  const values = new Float64Array([1, 2]);
  expect(await runOne(localWorkers(), "sum", transfer(values, [values.buffer]))).toBe(3);
  expect(values.length).toBe(0);
  const listener = vi.fn();
  await runOne(localWorkers(), "tell", listener);
  expect(listener).toHaveBeenCalledWith("halfway");
});

test("an error keeps its class and its code", async () => {
  const error = await runOne(localWorkers(), "refuse").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(OckhamError);
  expect(error).toMatchObject({ code: "unknown-column", message: "No such column." });
});

test("aborting ends a call that would never answer", async () => {
  const controller = new AbortController();
  const workers = localWorkers();
  const call = runOne({ ...workers, signal: controller.signal }, "hang");
  controller.abort();
  await expect(call).rejects.toMatchObject({ name: "AbortError" });
  expect(workers.made[0].terminate).toHaveBeenCalled();
});

test("a worker that dies gives an error", async () => {
  const workers = localWorkers();
  const call = runOne(workers, "hang");
  workers.made[0].dispatchEvent(Object.assign(new Event("error"), { message: "out of memory" }));
  await expect(call).rejects.toMatchObject({ code: "worker-died" });
});

test("a worker whose script did not load names createWorker, and not memory", async () => {
  const workers = localWorkers();
  const call = runOne(workers, "hang");
  workers.made[0].dispatchEvent(new Event("error"));
  await expect(call).rejects.toMatchObject({
    code: "worker-not-found",
    message: expect.stringContaining("createWorker"),
  });
});

test.each([0, 1.5, Number.NaN])("%d workers are refused", async (workers) => {
  await expect(runOne({ workers }, "square", 1)).rejects.toMatchObject({ code: "invalid-option" });
});

test("a bug in one of Node's threads comes back as an internal error", async () => {
  const call = withPool("simulation", {}, (pool) => pool.map([0], (_, worker) => worker.run("absent")));
  await expect(call).rejects.toMatchObject({ code: "internal" });
});
