import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { writeNpy } from "../../../../bench/support/log-likelihoods.mjs";
import { looModels } from "../../src/loo/index.ts";
import {
  cell,
  codesOf,
  DRAWS,
  expectSameAsMatrix,
  fixture,
  matrixOf,
  OBSERVATIONS,
  refusal,
  temporaryFiles,
} from "./support.ts";

const save = temporaryFiles();
const compare = (...names) => looModels(names.map((name) => ({ files: [fixture(name)] })));
const readBytes = (bytes) => looModels([{ files: [save(bytes)] }]);

const LAYOUTS = [
  ["c.npy", undefined],
  ["fortran.npy", undefined],
  ["big-endian-float32.npy", undefined],
  ["version-2.npy", undefined],
  ["chains-c.npy", 2],
  ["chains-fortran.npy", 2],
  ["draws-first-c.npy", 2],
  ["draws-first-fortran.npy", 2],
  ["four-axes.npy", 2],
  ["keyed.nc", 2],
  ["draws-first.nc", 2],
  ["grid.nc", 2],
];

test.each(LAYOUTS)("%s gives the matrix's result, by its path and as a File", async (name, chains) => {
  const file = new File([readFileSync(fixture(name))], "dropped.bin");
  const { models } = await looModels([{ files: [fixture(name)] }, { files: [file] }], { workers: 1 });
  for (const model of models) expectSameAsMatrix(model, chains);
  expect(models.map((model) => model.name)).toEqual([name.split(".")[0], "dropped"]);
});

test("a .npy file of several blocks gives the same on any number of workers", async () => {
  const varied = (s, i) => cell(s, i) - (i % 4);
  const path = save("", "wide.npy");
  writeNpy(path, 700, 1601, varied);
  for (const workers of [1, 3]) {
    const { models } = await looModels([{ files: [path] }], { workers });
    expectSameAsMatrix(models[0], undefined, matrixOf(700, 1601, varied));
  }
});

test("a stated number of chains picks the chains' axis", async () => {
  const { models } = await looModels([{ files: [fixture("draws-first-c.npy")], chains: 30 }]);
  expectSameAsMatrix(
    models[0],
    30,
    matrixOf(DRAWS, OBSERVATIONS, (s, i) => cell(30 * (s % 2) + (s >> 1), i)),
  );
});

test("one list of variables serves models that are bare matrices too", async () => {
  const { models } = await looModels(
    ["joint.nc", "chains-c.npy"].map((name) => ({ files: [fixture(name)], variables: ["m", "y"] })),
  );
  expect(models[1].pointwiseElpd).toEqual(models[0].pointwiseElpd);
});

test("likelihoods in files of their own are summed", async () => {
  const { models } = await looModels([{ files: [[fixture("fortran.npy")], [fixture("keyed.nc")]] }]);
  expectSameAsMatrix(
    models[0],
    2,
    matrixOf(DRAWS, OBSERVATIONS, (s, i) => 2 * cell(s, i)),
  );
  const unequal = looModels([{ files: [[fixture("c.npy")], [fixture("four-axes.npy")]] }]);
  await expect(unequal).rejects.toMatchObject(refusal("unequal-shapes", "(2, 3)"));
});

describe("NetCDF", () => {
  test("coordinates are keys, and observed_data holds the observed values", async () => {
    const [keyed] = (await compare("keyed.nc")).models;
    expect(keyed).toMatchObject({ keys: { trial: [..."abcdéf"] }, observed: { y: [0, 1, 1, 2, 3, 5] } });
    const person = ["1152921504606846977", "1152921504606846978"].flatMap((id) => [id, id, id]);
    const [grid] = (await compare("grid.nc")).models;
    expect(grid.keys).toEqual({ person, item: [10, 20, 30, 10, 20, 30], word: [..."xyzxyz"] });
  });

  test("the guard reads them", async () => {
    expect(codesOf(await compare("keyed.nc", "keyed.nc"))).not.toContain("order-unchecked");
    await expect(compare("keyed.nc", "swapped.nc")).rejects.toMatchObject(
      refusal("unaligned-observations", 'row 3, where the key trial is "c"'),
    );
    await expect(compare("keyed.nc", "other-outcome.nc")).rejects.toMatchObject(
      refusal("unaligned-observations", "row 5, where the observed y is 3"),
    );
  });

  test("keys given beside a file must agree with its own", async () => {
    const result = looModels([{ files: [fixture("keyed.nc")], keys: { trial: [..."abcdfé"] } }]);
    await expect(result).rejects.toMatchObject(refusal("unaligned-observations", "row 5"));
  });

  test("variables are summed if they are named and of one shape", async () => {
    const joint = (variables) => looModels([{ files: [fixture("joint.nc")], variables }]);
    expectSameAsMatrix((await joint(["m", "y"])).models[0], 2);
    await expect(joint()).rejects.toMatchObject(refusal("ambiguous-variable", "m, y, z"));
    await expect(joint(["y", "z"])).rejects.toMatchObject(refusal("unequal-shapes", "never broadcast"));
  });
});

test.each([
  ["integers.npy", refusal("unsupported-format", '"|i1"')],
  ["summed.npy", refusal("unsupported-format", "1 dimension")],
  ["absent.npy", refusal("cannot-read", "absent.npy")],
  ["", refusal("cannot-read", "folder")],
])("%j is refused", (name, expected) => expect(compare(name)).rejects.toMatchObject(expected));

test.each(["c.npy", "keyed.nc"])("%s is refused wherever it is cut", async (name) => {
  const bytes = readFileSync(fixture(name));
  for (const length of [9, 40, 200, bytes.length >> 1, bytes.length - 1]) {
    await expect(readBytes(bytes.subarray(0, length))).rejects.toMatchObject({ code: "corrupt-file" });
  }
});

test("a NetCDF file with a damaged stretch gives a message, or the right result where the stretch was not needed", async () => {
  const bytes = readFileSync(fixture("keyed.nc"));
  const codes = new Set();
  for (let start = 100; start < bytes.length - 300; start += 900) {
    const outcome = await readBytes(Buffer.from(bytes).fill(0xab, start, start + 300)).catch((error) => error);
    if (outcome.models) expectSameAsMatrix(outcome.models[0], 2);
    else codes.add(outcome.code ?? outcome);
  }
  expect([...codes]).toEqual(["corrupt-file"]);
});
