/** Starts workers so that the page's content security policy binds them, and all that they import. */

/**
 * A worker inherits the policy only if it starts from a blob, so a blob imports the real script. Messages that come
 * before that script listens are delivered again. Zod is told, before it loads, not to try the `eval` that the policy refuses.
 */
function starter(script: string): string {
  return `
    globalThis.__zod_globalConfig = { jitless: true };
    const early = [];
    onmessage = (event) => early.push(event);
    import(${JSON.stringify(script)}).then(() => {
      onmessage = null;
      for (const { data, ports } of early) dispatchEvent(new MessageEvent("message", { data, ports }));
    }, reportError);`;
}

/** Gives a function that starts a worker on the module at `script`. */
export function workerFactory(script: string): () => Worker {
  const source = starter(new URL(script, import.meta.url).href);
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return () => new Worker(address, { type: "module" });
}
