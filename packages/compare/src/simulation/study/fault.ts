/** Refusals that point to a field of a study. */
import { OckhamError } from "@ockham/core-wasm";
import { readOptionRules } from "../../preparation/read-table.ts";

/** The keys from a study's root to a field. */
export type Path = readonly PropertyKey[];

/** An error that knows its field. Whoever knows the file adds the line. */
export class FieldError extends OckhamError {
  constructor(
    readonly path: Path,
    message: string,
    code = "invalid-study",
  ) {
    super(code, message);
  }
}

/** The refusal of a study. Its message has the line, the field and the reason. */
export class StudyError extends OckhamError {
  constructor(
    code: string,
    /** The keys from the study's root to the field, with places in lists counted from 0. */
    readonly path: string[],
    /** The cause and the cure alone, to show beside the field. */
    readonly reason: string,
    /** Null where the study is an object. */
    readonly line: number | null,
    /** Where the field got its value, if that was elsewhere. */
    setBy?: string,
  ) {
    const field = `${path.join(".")}${setBy ? ` (set by ${setBy})` : ""}`;
    super(
      code,
      `${[line === null ? "" : `Line ${line}`, field].filter(Boolean).join(", ")}${field || line ? ": " : ""}${reason}`,
    );
  }
}

/** A cure that names the command's flag names the study's field instead. */
export function inStudyTerms(message: string): string {
  return message.replace(/(?<![\w-])--([a-z][a-z-]*)/g, (flag, name: string) => {
    const key = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    return key in readOptionRules ? `prepare.${key}` : /^(family|weights|quadrature|reml)$/.test(key) ? key : flag;
  });
}

/** Lays a refusal to the field at `path`, unless it names one already. Other errors come back as they are. */
export function blame(path: Path, error: unknown): unknown {
  if (!(error instanceof OckhamError) || error instanceof FieldError || error instanceof StudyError) return error;
  return new FieldError(path, error.message, error.code);
}

/** Runs `work`, and lays its refusals to the field at `path`. */
export function inField<T>(path: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw blame(path, error);
  }
}
