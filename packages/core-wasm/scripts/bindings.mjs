// Writes the TypeScript that describes a compiled kernel, so that the loader repeats nothing that the kernel says.
import { CommonFlags, ElementKind, NodeKind } from "assemblyscript";

/** `Exports`, the signatures of the entry's functions, and for each exported enum its members' names in order. */
export function bindings(program, path) {
  const entry = program.sources.find((source) => source.normalizedPath === path);
  const functions = exportsOf(program.filesByName.get(entry.internalPath))
    .filter(([, element]) => element.kind === ElementKind.FunctionPrototype)
    .map(([name, prototype]) => `  ${name}${signature(prototype)};`);
  const enums = program.sources
    .filter((source) => !source.isLibrary)
    .flatMap((source) => source.statements)
    .filter((statement) => statement.kind === NodeKind.EnumDeclaration && statement.is(CommonFlags.Export));
  return [
    `// Generated from ${path}.`,
    'import type { Pointer } from "../src/kernel.ts";',
    "export interface Exports {",
    ...functions,
    "}",
    ...enums.map(memberNames),
    "",
  ].join("\n");
}

function exportsOf(file) {
  return [...(file.exports ?? []), ...(file.exportsStar ?? []).flatMap(exportsOf)];
}

/** Wasm converts a boolean on the way in, but returns one as 0 or 1. */
function signature(prototype) {
  const [instance] = prototype.instances.values();
  const { parameterTypes, returnType } = instance.signature;
  const parameters = parameterTypes.map((type, i) => `${instance.getParameterName(i)}: ${typeName(type, "boolean")}`);
  return `(${parameters.join(", ")}): ${typeName(returnType, "0 | 1")}`;
}

function typeName(type, truthValue) {
  if (type.isReference) return "Pointer";
  return { void: "void", bool: truthValue, usize: "Pointer", i64: "bigint", u64: "bigint" }[type] ?? "number";
}

/** `enum TailKind { TooShort }` gives `TAIL_KIND_NAMES = ["too-short"]` and the type `TailKind`. */
function memberNames({ name, values }) {
  if (values.some(({ initializer }, place) => initializer && initializer.range.toString() !== `${place}`)) {
    throw new Error(`The members of the exported enum ${name.text} must count from 0.`);
  }
  const constant = `${words(name.text).join("_").toUpperCase()}_NAMES`;
  const members = values.map((value) => words(value.name.text).join("-").toLowerCase());
  return `export const ${constant} = ${JSON.stringify(members)} as const;
export type ${name.text} = (typeof ${constant})[number];`;
}

function words(name) {
  return name.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z])(?=\d)/);
}
