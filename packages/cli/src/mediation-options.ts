/** What the three mediation commands share: family options, and the report's own option. */
import { type MediationResult, mediationDocument } from "@ockham/compare";
import { MEDIATOR_FAMILIES, OUTCOME_FAMILIES } from "@ockham/compare/internal";
import type { Command } from "commander";
import { addOutputOptions, emit, type OutputOptions } from "./output.ts";

export interface ReportFlags extends OutputOptions {
  perParticipant?: boolean;
}

export function addFamilyOptions(command: Command): Command {
  return command
    .option("--mediator-family <family>", `${MEDIATOR_FAMILIES.join(", ")}; one a mediator (default: gaussian)`)
    .option("--outcome-family <family>", `${OUTCOME_FAMILIES.join(", ")} (default: gaussian)`);
}

export function addReportOptions(command: Command): Command {
  return addOutputOptions(
    command.optionsGroup("Output:").option("--per-participant", "list each participant's own indirect effect"),
  );
}

export function emitMediation(result: MediationResult, flags: ReportFlags): Promise<void> {
  return emit(result, () => mediationDocument(result, { participants: flags.perParticipant }), flags);
}
