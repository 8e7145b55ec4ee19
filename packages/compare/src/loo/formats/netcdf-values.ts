/** What NetCDF's attributes make of the stored numbers: dates, durations, packed values and marks for missing ones. */
import type { Dataset } from "h5wasm";

const MILLISECONDS: Record<string, number> = {
  day: 86_400_000,
  hour: 3_600_000,
  minute: 60_000,
  second: 1000,
  millisecond: 1,
  microsecond: 1e-3,
  nanosecond: 1e-6,
};

const attribute = (dataset: Dataset, name: string): string | undefined => dataset.attrs[name]?.value?.toString();

export const isPacked = (dataset: Dataset): boolean => "scale_factor" in dataset.attrs || "add_offset" in dataset.attrs;

/** The numbers that the file declares to stand for a missing value. */
export function missingMarks(dataset: Dataset): number[] {
  const marks = ["_FillValue", "missing_value"].flatMap((name) => attribute(dataset, name)?.split(",") ?? []);
  return marks.map(Number).filter((mark) => !Number.isNaN(mark));
}

/** Each file counts its dates from its own origin and in its own unit, so they are compared as the dates that they mean. */
function timeDecoder(dataset: Dataset): ((count: number) => string) | undefined {
  const units = attribute(dataset, "units") ?? "";
  const [, unit, origin] = /^([a-z]+?)s?(?: since (.+))?$/.exec(units) ?? [];
  if (!Object.hasOwn(MILLISECONDS, unit)) return undefined;
  if (origin === undefined) return (count) => `${Number(((count * MILLISECONDS[unit]) / 1000).toPrecision(15))} s`;
  const zoned = /(?:Z|UTC|:\d\d(?:\.\d+)? ?[+-]\d\d?:?\d*)$/.test(origin) || !origin.includes(":");
  const start = Date.parse(zoned ? origin : `${origin}Z`);
  const gregorian = /gregorian|standard/.test(attribute(dataset, "calendar") ?? "standard");
  return (count) => {
    const date = new Date(start + Math.round(count * MILLISECONDS[unit]));
    if (!gregorian || Number.isNaN(date.getTime())) return `${count} ${units}`;
    return date.toISOString().replace(/(?:T00:00:00)?\.000Z$|Z$/, "");
  };
}

/** A 64-bit integer stays exact, as text where a double cannot hold it. */
export function valuesOf(dataset: Dataset): (string | number)[] {
  const decodeTime = timeDecoder(dataset);
  const [scale, offset] = [attribute(dataset, "scale_factor") ?? 1, attribute(dataset, "add_offset") ?? 0].map(Number);
  return Array.from(dataset.value as ArrayLike<unknown>, (value) => {
    if (typeof value !== "number" && typeof value !== "bigint") return String(value);
    const number = Number(value) * scale + offset;
    if (decodeTime) return decodeTime(number);
    return typeof value === "number" || Number.isSafeInteger(Number(value)) ? number : String(value);
  });
}
