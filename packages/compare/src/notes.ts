/** Something that a reader of a result should know. `code` is a stable, hyphenated name such as `rows-dropped`. */
export interface Note {
  code: string;
  message: string;
}

/** Each note once, where several models give the same. */
export function distinctNotes(notes: Note[]): Note[] {
  return [...new Map(notes.map((note) => [note.message, note])).values()];
}
