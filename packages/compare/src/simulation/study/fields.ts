/** The kinds of value that a study's fields share. */
import * as z from "zod";
import type { Data } from "../../table/table.ts";

// Zod would otherwise try eval, which a page's content security policy reports.
z.config({ jitless: true });

export const count = z.int().min(1);
export const correlation = z.number().min(-1).max(1);
export const level = z.number().gt(0).lt(1);
export const name = z.string().min(1);
export const names = z.array(name);
export const family = name.describe("A family, or FAMILY:LINK.");

export const data = z.union([
  name.describe("A data file, relative to the study file."),
  z.custom<Data>((value) => typeof value === "object" && value !== null).meta({ type: ["object", "array"] }),
]);
