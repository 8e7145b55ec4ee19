/** `ockham merge`: joins the shards of a simulation study. */
import { OckhamError } from "@ockham/compare";
import type { Command } from "commander";
import { addOutputOptions, type OutputOptions } from "../output.ts";
import { emitSimulation } from "../simulation/emit.ts";
import { StudyFolder } from "../simulation/folder.ts";
import { joinRows } from "../simulation/join-rows.ts";
import { addModuleOption, openStudy, storedStudy } from "../simulation/study-file.ts";
import { checkTargets, TargetOption } from "../targets.ts";

const EXAMPLES = `
Examples:
  ockham merge run
  ockham merge run --format csv`;

export function register(program: Command): void {
  const command = program
    .command("merge")
    .summary("join the shards of a simulation study")
    .description("Join the shards of a simulation study, or name those that are missing.")
    .argument("<folder>", "the folder that the shards were run with")
    .addOption(
      new TargetOption("--per-replicate <file>", "join the shards' rows here, in place of the name they had", ".csv"),
    )
    .addHelpText("after", EXAMPLES);
  addOutputOptions(addModuleOption(command)).action(
    async (path: string, flags: OutputOptions & { perReplicate?: string; module?: string }) => {
      if (!storedStudy(path)) {
        throw new OckhamError("invalid-study", `${path} holds no study. Name the folder that was given to --folder.`);
      }
      const folder = await StudyFolder.open(path, await openStudy(path, { module: flags.module }));
      checkTargets(command, [...folder.ownFiles(), ...folder.rowFiles()]);
      await emitSimulation(await folder.merge(), flags);
      await joinRows(folder, { target: flags.perReplicate, force: flags.force });
    },
  );
}
