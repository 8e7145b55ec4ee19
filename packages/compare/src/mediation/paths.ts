/**
 * The path diagram, and the names that follow from it. Variable 0 is the exposure; equation e explains variable e + 1,
 * and the last equation is the outcome's.
 */
import { isDirect, type ResponseFamily } from "./families.ts";

export interface Arrow {
  name: string;
  /** A variable. */
  from: number;
  /** An equation. */
  to: number;
}

export interface Diagram {
  /** Each equation's letter in the names of its parameters. */
  equations: string[];
  /** In the order of their equations. */
  arrows: Arrow[];
  /** The ways from the exposure to the outcome through a mediator. */
  routes: { name: string; arrows: string[] }[];
  /**
   * Whether the routes' products and the direct path are in one unit. They are not if a mediator has a link: the path
   * into it is then on the link's scale, and the path out of it is for a unit of the mediator itself.
   */
  summable: boolean;
}

export const DIRECT = "cPrime";

const SINGLE: Omit<Diagram, "summable"> = {
  equations: ["M", "Y"],
  arrows: [
    { name: "a", from: 0, to: 0 },
    { name: "b", from: 1, to: 1 },
    { name: DIRECT, from: 0, to: 1 },
  ],
  routes: [{ name: "indirect", arrows: ["a", "b"] }],
};

const SERIAL: Omit<Diagram, "summable"> = {
  equations: ["M1", "M2", "Y"],
  arrows: [
    { name: "a1", from: 0, to: 0 },
    { name: "a2", from: 0, to: 1 },
    { name: "d", from: 1, to: 1 },
    { name: "b1", from: 1, to: 2 },
    { name: "b2", from: 2, to: 2 },
    { name: DIRECT, from: 0, to: 2 },
  ],
  routes: [
    { name: "indirect1", arrows: ["a1", "b1"] },
    { name: "indirect2", arrows: ["a2", "b2"] },
    { name: "indirectSerial", arrows: ["a1", "d", "b2"] },
  ],
};

export function diagramOf(mediatorFamilies: readonly ResponseFamily[]): Diagram {
  const summable = mediatorFamilies.every(isDirect);
  return { ...(mediatorFamilies.length === 1 ? SINGLE : SERIAL), summable };
}

/** An arrow as options name it: a, b, c, or a1 and so on. */
export function letterOf(arrow: string): string {
  return arrow === DIRECT ? "c" : arrow;
}

/** sdA, sdC, sdB2. */
export function slopeSdName(arrow: string): string {
  return `sd${letterOf(arrow).toUpperCase()}`;
}

/** Each pair of correlated slopes, in the kernel's order, with its name: corAB, corAC, corBC. */
export function correlationsOf(arrows: string[]): { name: string; first: number; second: number }[] {
  const letters = arrows.map((arrow) => letterOf(arrow).toUpperCase());
  return letters.flatMap((later, second) =>
    letters.slice(0, second).map((earlier, first) => ({ name: `cor${earlier}${later}`, first, second })),
  );
}
