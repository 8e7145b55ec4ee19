import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build as bundle } from "esbuild";
import { build, createServer, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../../../bench/support/browsers.mjs";
import { simulate } from "../../src/index.ts";
import { slopeStudy } from "../simulation/studies.ts";

const study = slopeStudy({ effect: "x", satterthwaite: true });
const server = { host: "127.0.0.1", port: 0 };

const servers = {
  async build(config) {
    await build(config);
    return preview({ ...config, preview: server });
  },
  dev: async (config) => (await createServer({ ...config, server })).listen(),
};

/** A user's project, with the package's files for one platform installed. */
function project(platform) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ockham-app-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const part of ["package.json", `dist/${platform}`]) {
    cpSync(new URL(`../../../../${part}`, import.meta.url), join(root, "node_modules/ockham", part), {
      recursive: true,
    });
  }
  return root;
}

test.each(["esm", "cjs"])("bundled by esbuild as %s, the library names the cure, and that works", async (format) => {
  const root = project("node");
  const ending = format === "esm" ? ".mjs" : ".cjs";
  const program = `
    import { Worker } from "node:worker_threads";
    import { simulate } from "ockham";
    const [study, script] = process.argv.slice(2);
    simulate(JSON.parse(study), { workers: 2, createWorker: script && (() => new Worker(script)) })
      .then((result) => console.log(JSON.stringify(result)), ({ message }) => console.log(message));`;
  writeFileSync(join(root, "main.js"), program);
  const entryPoints = { main: "./main.js", thread: "ockham/worker" };
  const settings = {
    bundle: true,
    platform: "node",
    outdir: "out",
    outExtension: { ".js": ending },
    logLevel: "error",
  };
  await bundle({ absWorkingDir: root, entryPoints, format, ...settings });
  const run = (...more) =>
    execFileSync(process.execPath, [`out/main${ending}`, JSON.stringify(study), ...more], {
      cwd: root,
      encoding: "utf8",
    });
  expect(run()).toMatch(/^A worker's script was not found.*createWorker/);
  expect(run(`./out/thread${ending}`).trim()).toBe(JSON.stringify(await simulate(study)));
});

test.each(Object.keys(servers))(
  "a user's Vite %s runs the installed package's workers, to Node's result",
  async (mode) => {
    const root = project("browser");
    writeFileSync(join(root, "index.html"), '<script type="module" src="./main.js"></script>');
    writeFileSync(join(root, "main.js"), 'import { simulate } from "ockham"; window.simulate = simulate;');
    const site = await servers[mode]({ root, configFile: false, logLevel: "error" });
    onTestFinished(() => site.close());
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(site.resolvedUrls.local[0]);
    expect(await page.evaluate((own) => window.simulate(own, { workers: 2 }), study)).toEqual(await simulate(study));
  },
);
