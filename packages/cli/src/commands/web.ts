/** `ockham web`: serves the page. */

import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { wholeNumber } from "../number-options.ts";
import { servePage } from "../page-server.ts";

const DEFAULT_PORT = 8347;

const EXAMPLES = `
Examples:
  ockham web
  ockham web --port 8080
  ockham web --folder        # for copying to a static host`;

export function register(program: Command): void {
  program
    .command("web")
    .summary("serve the page on this computer")
    .description("Serve the page on 127.0.0.1. All its work is done in the browser, so no data reaches this server.")
    .option("--port <number>", "the port, or 0 for any free one", wholeNumber(0, 65535), DEFAULT_PORT)
    .option("--folder", "print the folder that holds the page, and serve nothing")
    .addHelpText("after", EXAMPLES)
    .action(async (options: { port: number; folder?: boolean }) => {
      const folder = fileURLToPath(new URL("../web", import.meta.url));
      if (options.folder) return void process.stdout.write(`${folder}\n`);
      const { address } = await servePage(folder, options.port);
      process.stdout.write(`Ockham is at ${address}\nPress Ctrl-C to stop.\n`);
    });
}
