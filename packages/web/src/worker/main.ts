/** The page's worker. It runs one job at a time. */
import { expose } from "comlink";
import type { RunJob } from "../engine/protocol.ts";
import { failureOf } from "./failures.ts";
import { jobs } from "./jobs.ts";

const runJob: RunJob = async (name, request, onProgress) => {
  try {
    return { value: await jobs[name](request as never, onProgress as never) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
};

expose(runJob);
