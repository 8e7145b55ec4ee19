/** Starts workers so that the page's content security policy binds them, and all that they import. */

/**
 * A worker inherits the policy only if it starts from a blob, so a blob imports the real script. Messages that come
 * before that script listens are delivered again.
 */
function starter(script: string): string {
  return `
    const early = [];
    onmessage = (event) => early.push(event);
    import(${JSON.stringify(script)}).then(() => {
      onmessage = null;
      for (const { data, ports } of early) dispatchEvent(new MessageEvent("message", { data, ports }));
    }, reportError);`;
}

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(address: string): string }): typeof rules;
}

/** Where the browser has Trusted Types, the page's policy lets no worker start but through this rule. */
const blobsOnly = { createScriptURL: (address: string) => (address.startsWith("blob:") ? address : "") };
const gate =
  (globalThis as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy("worker", blobsOnly) ?? blobsOnly;

/** Gives a function that starts a worker on the module at `script`. */
export function workerFactory(script: string): () => Worker {
  const source = starter(new URL(script, import.meta.url).href);
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return () => new Worker(gate.createScriptURL(address), { type: "module" });
}
