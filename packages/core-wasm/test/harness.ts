import { CHECKED, compile } from "../scripts/assemble.mjs";
import { Kernel } from "../src/kernel.ts";

/** A kernel built from test/assembly/NAME.ts, which exposes routines that the shipped binaries keep to themselves. */
export async function testKernel(name) {
  return new Kernel((await compile(`test/assembly/${name}.ts`, CHECKED)).base64);
}
