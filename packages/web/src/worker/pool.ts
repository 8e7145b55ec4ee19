/** What a job that runs on all cores needs from the page. */
import type { HelperRequest, OnProgress, Progress } from "../engine/protocol.ts";

let helpersMade = 0;

/** The page starts each worker of the pool, since Firefox can hang where a worker starts several of its own. */
export function createWorker() {
  const request: HelperRequest = { helper: ++helpersMade };
  const { port1, port2 } = new MessageChannel();
  postMessage(request, { transfer: [port2] });
  return Object.assign(port1, { terminate: () => postMessage(request) });
}

/** Passes progress on, but only once the page has had the last news for `pause` ms. `news` is called only then. */
export function paced<Value>(onProgress: OnProgress<Value>, pause = 100): (news: () => Progress<Value>) => void {
  let ready = true;
  const rest = () => {
    ready = true;
  };
  return (news) => {
    if (!ready) return;
    ready = false;
    Promise.resolve(onProgress(news())).then(() => setTimeout(rest, pause));
  };
}

/** The options of a library call that has no result to show until its end. */
export function onAllCores(onProgress: OnProgress) {
  const report = paced(onProgress);
  return { createWorker, onProgress: ({ done, total }: Progress) => report(() => ({ done, total })) };
}
