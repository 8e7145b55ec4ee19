/** Small pieces of messages, and the guess at what a misspelt name meant. */

const longestQuotation = 60;
const longestList = 12;

/** A user's text in quotes, cut short, with its control characters escaped. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > longestQuotation ? `${text.slice(0, longestQuotation)}…` : text);
}

/** A whole number with its thousands marked, as in 1,200. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 row", "1,200 rows". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few items, and how many more there are. */
export function listed(items: readonly string[], most = longestList): string {
  const shown = items.slice(0, most).map((item) => (item.length > longestQuotation ? quoted(item) : item));
  return shown.join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** Equal for names that differ only in letter case, in the spaces around them, or in how an accent is encoded. */
export function foldCase(name: string): string {
  return name.trim().normalize().toLowerCase();
}

/** "Did you mean …?", or else what there is to choose from. */
export function suggestion(names: readonly string[], wanted: string): string {
  const guess = nearestName(names, wanted);
  return guess === undefined ? `Choose from ${listed(names, 30)}.` : `Did you mean ${guess}?`;
}

/** The name that a few slips of the keyboard would turn into `wanted`, if there is one. */
export function nearestName(names: readonly string[], wanted: string): string | undefined {
  const target = foldCase(wanted).slice(0, 64);
  let least = Math.min(Math.max(1, Math.floor(target.length / 3)), target.length - 1) + 1;
  let nearest: string | undefined;
  for (const name of names) {
    if (Math.abs(name.length - target.length) >= least) continue;
    const distance = editDistance(foldCase(name), target);
    if (distance < least) [least, nearest] = [distance, name];
  }
  return nearest;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const current = [i];
    for (let j = 1; j <= b.length; j++) {
      current[j] = Math.min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + Number(a[i - 1] !== b[j - 1]));
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (swapped) current[j] = Math.min(current[j], twoBack[j - 2] + 1);
    }
    [twoBack, previous] = [previous, current];
  }
  return previous[b.length];
}
