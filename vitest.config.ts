import { defineConfig } from "vitest/config";
import { checkedKernels } from "./packages/core-wasm/scripts/checked.mjs";

/** `unit` needs only Node. `system` drives programs that .ci/run installs: Chromium, Firefox and Slurm. */
export default defineConfig({
  plugins: [checkedKernels],
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["packages/*/test/**/*.test.ts"], exclude: ["**/*.system.test.ts"] },
      },
      { extends: true, test: { name: "system", include: ["packages/*/test/**/*.system.test.ts"] } },
    ],
  },
});
