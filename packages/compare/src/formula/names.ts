/** Gives the names in an expression their meaning: a column of the data, the constant pi, or a dot for all other columns. */
import { findColumn, matchName } from "../table/names.ts";
import { columnsOf, type Expression, isBar, walk } from "./expression.ts";

export interface KnownColumns {
  names: readonly string[];
  /** Whether a name that the data lacks may stand, as that of an outcome which is yet to be drawn. */
  allowsOthers?: boolean;
  /** A column that a dot leaves out, such as the weights. */
  reserved?: string;
}

/** Rewrites the tree in place. A dot is filled in only on the right of an `outcome`. */
export function resolveNames(
  root: Expression,
  { names, allowsOthers, reserved }: KnownColumns,
  outcome?: Expression,
): void {
  const dots: Expression[] = [];
  walk(root, (node) => {
    if (node.kind !== "name") return;
    if (matchName(names, node.name).length === 0) {
      if (node.name === "pi") return void Object.assign(node, { kind: "number", value: Math.PI });
      if (node.name === "." && outcome) return void dots.push(node);
      if (allowsOthers) return;
    }
    node.name = names[findColumn(names, node.name)];
  });
  if (!outcome || dots.length === 0) return;
  const taken = [reserved, ...columnsOf([outcome, ...rolesIn(root)])];
  const others = names.filter((name) => !taken.includes(name));
  for (const dot of dots) Object.assign(dot, { kind: "parentheses", inner: sumOf(others, dot.at) });
}

/** The groupings and the offsets, whose columns have a role already. */
function rolesIn(root: Expression): Expression[] {
  const roles: Expression[] = [];
  walk(root, (node) => {
    if (isBar(node)) roles.push(node.rest[0].operand);
    else if (node.kind === "call" && node.name === "offset") roles.push(node);
  });
  return roles;
}

function sumOf(names: string[], at: number): Expression {
  const [first = { kind: "number", value: 1, at }, ...rest] = names.map(
    (name): Expression => ({ kind: "name", name, at }),
  );
  return rest.length === 0
    ? first
    : { kind: "chain", first, rest: rest.map((operand) => ({ operator: "+", operand, at })), at };
}
