/**
 * The one error that Ockham throws. `code` is a stable, hyphenated name such as `unknown-column`; `internal` marks a
 * bug. The message names the cause and the cure.
 */
export class OckhamError extends Error {
  override readonly name = "OckhamError";

  constructor(
    readonly code: string,
    message: string,
    /** The library option at fault, if one is. The message then starts with its name. */
    readonly option?: string,
  ) {
    super(message);
  }
}
