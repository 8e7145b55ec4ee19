/** Starts workers so that the page's content security policy binds them, and all that they import. */

/** Gives a function that starts a worker on the module at `script`. It inherits the policy only if it starts from a blob. */
export function workerFactory(script: string): () => Worker {
  const source = `import ${JSON.stringify(new URL(script, import.meta.url).href)};`;
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return () => new Worker(address, { type: "module" });
}
