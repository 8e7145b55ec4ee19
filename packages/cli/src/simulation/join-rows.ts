/** Joins the shards' per-replicate files into the one that a single run would have written. */
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { OckhamError, replicateCsv } from "@ockham/compare";
import { printable } from "@ockham/compare/internal";
import { checkTarget, status, writeWhole } from "../targets.ts";
import type { Checkpoint, StudyFolder } from "./folder.ts";
import { chunksOf, lineEnds } from "./replicate-file.ts";
import { resumeFile } from "./run.ts";

/** A shard's file, how far it has been read, and its rows in each condition. */
interface Part {
  path: string;
  at: number;
  rows: number[];
}

/** Without a `target`, the name is the one that the shards were given, and a file that is not at hand is only mentioned. */
export async function joinRows(
  folder: StudyFolder,
  { target, force }: { target?: string; force?: boolean },
): Promise<void> {
  if (folder.shards === 1 && target === undefined) return;
  const { plan } = folder;
  const { header } = await replicateCsv(plan);
  const parts: Part[] = [];
  for (let shard = 1; shard <= folder.shards; shard++) {
    const checkpoint = folder.checkpoint(shard) as Checkpoint;
    const path = checkpoint.perReplicate && resolve(folder.path, checkpoint.perReplicate.path);
    const file = path && resumeFile(path, header, plan, checkpoint);
    if (!file) {
      const fault = path ? `${path} is missing or was changed` : `shard ${shard} was run without --per-replicate`;
      const message = `The per-replicate files were not joined: ${fault}.`;
      if (target !== undefined) throw new OckhamError("missing-shards", message);
      if (path || shard > 1) process.stderr.write(`${printable(message)}\n`);
      return;
    }
    file.close(true, true);
    const rows = checkpoint.tallies.map((tally, c) => tally.replicates * plan.conditions[c].resultRows);
    parts.push({ path, at: Buffer.byteLength(header), rows });
  }
  const path = target ?? parts[0].path.replace(new RegExp(`-1-of-${folder.shards}(?=(\\.[^./\\\\]*)?$)`), "");
  const joined = () => inOrder(header, structuredClone(parts));
  // Merging again finds its own file, and is no reason to ask for --force.
  if (status(path)?.isFile() && hashOf(chunksOf(path, 0, Number.MAX_SAFE_INTEGER)) === hashOf(joined())) return;
  checkTarget(path, force, [...folder.ownFiles(), ...parts.map((part) => part.path)]);
  writeWhole(path, joined());
}

function* inOrder(header: string, parts: Part[]): Generator<string | Buffer> {
  yield header;
  for (const condition of parts[0].rows.keys()) {
    for (const part of parts) {
      let left = part.rows[condition];
      for (const chunk of left > 0 ? chunksOf(part.path, part.at, Number.MAX_SAFE_INTEGER) : []) {
        const ends = lineEnds(chunk, left);
        left -= ends.length;
        const taken = left === 0 ? chunk.subarray(0, ends.at(-1)) : chunk;
        part.at += taken.length;
        yield taken;
        if (left === 0) break;
      }
    }
  }
}

function hashOf(pieces: Iterable<string | Buffer>): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}
