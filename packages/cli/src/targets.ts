/** The files that a command writes: each is checked before the work, and is whole or absent whatever stops the program. */
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  fsyncSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { OckhamError } from "@ockham/compare";
import { type Command, Option } from "commander";

/** Text, bytes, or either in pieces that are made as they are written. */
export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

const REASONS: Record<string, string> = {
  EACCES: "you lack the permission.",
  EPERM: "you lack the permission.",
  EROFS: "its disk is read-only.",
  ENOSPC: "the disk is full.",
  EDQUOT: "your disk quota is used up.",
  EFBIG: "it would be larger than a file may be here.",
  ENOENT: "its folder takes no new files.",
};

export function cannotWrite(path: string, reason: string): OckhamError {
  return new OckhamError("cannot-write", `${path} cannot be written: ${reason}`);
}

/** Runs a file operation, and words its failure. */
export function writing<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (error instanceof OckhamError) throw error;
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw cannotWrite(path, REASONS[code] ?? message);
  }
}

function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/** Undefined for what is not a reachable path, as most arguments are not. */
export function status(path: string): Stats | undefined {
  return attempt(() => statSync(path));
}

/** Where a path leads through any links, whether or not a file is there yet. */
export function destination(path: string, links = 40): string {
  const place = join(attempt(() => realpathSync(dirname(path))) ?? resolve(dirname(path)), basename(path));
  const link = links > 0 ? attempt(() => readlinkSync(place)) : undefined;
  return link === undefined ? place : destination(resolve(dirname(place), link), links - 1);
}

/** A pipe, a device or an open descriptor, which is written to and cannot be replaced. */
export function isStream(path: string): boolean {
  return /^\/dev\/(std|fd\/)/.test(resolve(path)) || status(path)?.isFile() === false;
}

/** Gives `use` the name of a new file in a folder, and removes whatever is left there. */
function withDraft(folder: string, use: (draft: string) => void): void {
  const draft = join(folder, `.ockham-${process.pid}-${Math.random().toString(36).slice(2)}.partial`);
  try {
    use(draft);
  } finally {
    attempt(() => rmSync(draft));
  }
}

function writeInto(path: string, flags: string, content: Content, finish?: (file: number) => void): void {
  const file = openSync(path, flags);
  try {
    const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
    for (const piece of pieces) writeFileSync(file, piece);
    finish?.(file);
  } finally {
    closeSync(file);
  }
}

/** Writes beside the file, flushes to the disk, and renames, which is one step. A link and the permissions are kept. */
export function writeWhole(path: string, content: Content): void {
  writing(path, () => {
    if (isStream(path)) return writeInto(path, "w", content);
    const place = destination(path);
    const earlier = status(place);
    withDraft(dirname(place), (draft) => {
      writeInto(draft, "wx", content, (file) => {
        if (earlier) attempt(() => fchmodSync(file, earlier.mode));
        fsyncSync(file);
      });
      renameSync(draft, place);
    });
  });
}

/** Only a trial tells of a full disk, a quota or a server's own rules. `path` is what a refusal names. */
function tryWriting(folder: string, path: string): void {
  writing(path, () => withDraft(folder, (draft) => writeFileSync(draft, "\n", { flag: "wx" })));
}

/** Refuses a folder that takes no files, or could not be made. */
export function checkFolder(path: string): void {
  let nearest = resolve(path);
  while (!status(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  if (!status(nearest)?.isDirectory()) throw cannotWrite(path, `${nearest} is a file, and not a folder.`);
  tryWriting(nearest, path);
}

/** Refuses a file that is one of the inputs, exists and may not be replaced, or could not be written. */
export function checkTarget(path: string, force = false, inputs: string[] = []): void {
  const folder = dirname(path);
  if (!status(folder)?.isDirectory()) throw cannotWrite(path, `there is no folder ${folder}.`);
  const target = writing(path, () => statSync(path, { throwIfNoEntry: false }));
  if (target?.isDirectory() || /(^|[/\\])$/.test(path))
    throw cannotWrite(path, "it is a folder. Give the name of a file.");
  if (target?.isFile()) {
    const files = inputs.map((input) => (input === "-" ? attempt(() => fstatSync(0)) : status(input)));
    if (files.some((input) => input?.ino === target.ino && input.dev === target.dev)) {
      throw cannotWrite(path, "it is this command's input. Choose another name.");
    }
    if (!force) throw outputExists(path);
  }
  if (target) writing(path, () => accessSync(path, constants.W_OK));
  if (!isStream(path)) tryWriting(dirname(destination(path)), path);
}

function outputExists(path: string): OckhamError {
  return new OckhamError("output-exists", `${path} exists. Choose another name, or pass --force to replace it.`);
}

/** Refuses a name that promises another kind of file. No ending, and .txt, promise nothing. */
export function checkEnding(path: string, endings: string[], otherCure = ""): void {
  const ending = extname(path).toLowerCase();
  if (["", ".txt", ...endings].includes(ending) || isStream(path)) return;
  const cure = `End the name in ${[...endings, ".txt"].join(", ").replace(/, (?=[^,]*$)/, " or ")}${otherCure}.`;
  throw new OckhamError("unknown-ending", `${path} cannot be written: Ockham makes no ${ending} file here. ${cure}`);
}

/** An option that names a file to write, with the ending that it must have if it has only one format. */
export class TargetOption extends Option {
  constructor(
    flags: string,
    description: string,
    readonly ending?: string,
  ) {
    super(flags, description);
  }
}

/** All that a call may read: its arguments, and every option that takes a file. Lists are joined by commas or plus signs. */
export function inputsOf(command: Command): string[] {
  const values = command.options
    .filter((option) => /<files?>/.test(option.flags) && !(option instanceof TargetOption))
    .flatMap((option) => command.getOptionValue(option.attributeName()) ?? []);
  return [...command.args, ...values.filter((value) => typeof value === "string")].flatMap((text) =>
    [text, ...text.split(","), ...text.split("+"), ...text.split(/[,+]/)].flatMap((part) => [part, part.trim()]),
  );
}

/** Checks the file of every `TargetOption` in a call. `moreInputs` are those that the call itself does not name. */
export function checkTargets(command: Command, moreInputs: string[] = []): void {
  const inputs = [...inputsOf(command), ...moreInputs];
  const taken = new Map<string, Option>();
  for (const option of command.options.filter((each) => each instanceof TargetOption)) {
    const path: string | undefined = command.getOptionValue(option.attributeName());
    if (path === undefined) continue;
    const other = isStream(path) ? undefined : taken.get(destination(path));
    if (other) command.error(`error: ${other.long} and ${option.long} each need a file of their own.`);
    taken.set(destination(path), option);
    if (option.ending) checkEnding(path, [option.ending]);
    checkTarget(path, command.getOptionValue("force"), inputs);
  }
}
