/** The order of an ordinal outcome's labels. Words such as low, medium and high have none that sorting could find. */
import { OckhamError } from "@ockham/core-wasm";
import { foldCase, listed, quoted } from "../wording.ts";
import { invalid } from "./validation.ts";

/** A label that shows its place: a number after the same text in every label, or else a single letter at its start. */
const NUMBERED = /^(\D*?)((?:^-)?\d+(?:\.\d+)?)/;
const LETTERED = /^[a-z](?![\p{L}\d])/iu;

/** `labels` come sorted. `given` is the user's order, or empty. */
export function orderedLabels(name: string, labels: string[], given: string[]): string[] {
  const wanted = given.map(foldCase);
  const places = given.length > 0 ? labels.map((label) => wanted.indexOf(foldCase(label))) : evidentPlaces(labels);
  if (given.length > 0 && places.includes(-1)) {
    throw invalid(
      `${name} has the category ${quoted(labels[places.indexOf(-1)])}, which --outcome-levels does not list. List them all.`,
    );
  }
  if (new Set(places).size < labels.length) {
    const found = `The order of the categories of ${name} cannot be told from their labels (${listed(labels)}).`;
    throw new OckhamError(
      "unordered-categories",
      `${found} Spell each in one way, and list them from the lowest up with --outcome-levels.`,
    );
  }
  return [...labels.keys()].sort((a, b) => places[a] - places[b]).map((at) => labels[at]);
}

/** Two labels keep their sorted order, as those of a binary outcome do. Where there is no telling, all places are equal. */
function evidentPlaces(labels: string[]): number[] {
  const numbered = labels.map((label) => NUMBERED.exec(label));
  if (numbered.every((match) => match && match[1] === numbered[0]?.[1]))
    return numbered.map((match) => Number(match?.[2]));
  if (labels.length < 3) return [...labels.keys()];
  const lettered = labels.every((label) => LETTERED.test(label));
  return labels.map((label) => (lettered ? foldCase(label).charCodeAt(0) : 0));
}
