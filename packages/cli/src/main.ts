/** The `ockham` command. It loads the code of the one subcommand that is called. */
import { Command } from "commander";
import { version } from "../../../package.json";
import { reportFailure, watchOutput } from "./failure.ts";

/** Each module adds the subcommand of its name. The help lists them in this order. */
const COMMANDS = new Map<string, () => Promise<{ register(program: Command): void }>>([
  ["compare", () => import("./commands/compare.ts")],
  ["fit", () => import("./commands/fit.ts")],
  ["build", () => import("./commands/build.ts")],
  ["select", () => import("./commands/select.ts")],
  ["reduce", () => import("./commands/reduce.ts")],
  ["terms", () => import("./commands/terms.ts")],
  ["means", () => import("./commands/means.ts")],
  ["check", () => import("./commands/check.ts")],
  ["predict", () => import("./commands/predict.ts")],
  ["effects", () => import("./commands/effects.ts")],
  ["describe", () => import("./commands/describe.ts")],
  ["prepare", () => import("./commands/prepare.ts")],
  ["simulate", () => import("./commands/simulate.ts")],
  ["submit", () => import("./commands/submit.ts")],
  ["merge", () => import("./commands/merge.ts")],
  ["replicate", () => import("./commands/replicate.ts")],
  ["bayes", () => import("./commands/bayes.ts")],
  ["bayes-compare", () => import("./commands/bayes-compare.ts")],
  ["loo", () => import("./commands/loo.ts")],
  ["mediate", () => import("./commands/mediate.ts")],
  ["mediate-compare", () => import("./commands/mediate-compare.ts")],
  ["mediate-simulate", () => import("./commands/mediate-simulate.ts")],
  ["web", () => import("./commands/web.ts")],
]);

const EXAMPLES = `
Examples:
  ockham compare examples/schools.csv "score ~ 1 + (1 | school)" "score ~ ses + (1 | school)"
  ockham fit examples/schools.csv "score ~ ses + (1 + ses | school)" --output report.html
  ockham fit --help

The files under examples/ are synthetic, and come with Ockham's source and package.
Exit status: 0 when done, 1 when the input was refused, 2 for a wrong call.`;

/** A formula that starts with a minus, as -1/rt ~ x does, would be taken for an option without a space before it. */
function spareFormula(arg: string): string {
  return /^-[^-].*~/s.test(arg) && !/^-o\S*$/.test(arg) ? ` ${arg}` : arg;
}

async function run(args: string[]): Promise<void> {
  const program = new Command("ockham")
    .description("Fit and compare linear, multilevel and generalised models.")
    .version(version)
    .addHelpText("after", EXAMPLES)
    .showHelpAfterError("Add --help to see the options and some examples.")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride();
  const called = COMMANDS.get(args[0]);
  const modules = await Promise.all((called ? [called] : [...COMMANDS.values()]).map((load) => load()));
  for (const { register } of modules) register(program);
  await program.parseAsync(args.map(spareFormula), { from: "user" });
}

const args = process.argv.slice(2);
watchOutput();
run(args).catch((error: unknown) => reportFailure(error, args));
