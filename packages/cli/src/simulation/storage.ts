/** The files of a study's folder, each with its format's version and a checksum. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { OckhamError } from "@ockham/compare";
import { writeWhole } from "../targets.ts";

/** The newest form of a study's folder that this release reads. Ockham 0.1 wrote the first. */
const FOLDER_VERSION = 2;

export function digest(content: unknown): string {
  return createHash("sha256").update(JSON.stringify(content)).digest("hex");
}

/** Saves `content` with the format's version and a checksum. */
export function store(path: string, content: object): void {
  writeWhole(path, `${JSON.stringify({ version: FOLDER_VERSION, checksum: digest(content), content })}\n`);
}

/** What `store` saved, or undefined if there is no such file. `cure` is the advice for a damaged one. */
export function retrieve<Content>(path: string, cure: string): { version: number; content: Content } | undefined {
  const damaged = new OckhamError("damaged-checkpoint", `${path} is damaged, or is not Ockham's. ${cure}`);
  let stored: { version?: number; checksum?: string; content?: Content } | null;
  try {
    stored = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error instanceof SyntaxError ? damaged : new OckhamError("cannot-read", `${path} cannot be read: ${message}`);
  }
  if (Number(stored?.version) > FOLDER_VERSION) {
    throw new OckhamError("newer-format", `${path} was written by a newer Ockham. Update this one to use it.`);
  }
  if (stored?.content === undefined || stored.checksum !== digest(stored.content)) throw damaged;
  return { version: Number(stored.version), content: stored.content };
}
