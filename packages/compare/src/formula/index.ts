export type { Design } from "./design.ts";
export type { Family, FamilyChoice, Link } from "./family.ts";
export { formulaColumns } from "./formula.ts";
