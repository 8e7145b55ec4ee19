import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inEachBrowser } from "./page.ts";

inEachBrowser((open, isChromium) => {
  test("the first screen compares an example, and exports it", async () => {
    const { page, result, settled, exported, download, expectReproduced, expectAccessible } = await open();
    expect(await settled()).toContain("Model 4 is the best supported");
    await page.getByText("synthetic example").waitFor();
    await page.getByRole("img", { name: "M1 is nested in M2; M2 is nested in M3; M3 is nested in M4" }).waitFor();
    expect(await expectReproduced()).toMatch(/^ockham compare schools.csv "score ~ 1/);
    expect(await exported("Report")).toMatch(/^<!doctype html>.*<svg/s);
    expect(await exported("Markdown")).toMatch(/^# Comparing/);
    expect((await download(result.getByRole("button", { name: "Save as SVG" }).first())).name).toMatch(/\.svg$/);
    await expectAccessible();
  });

  test("formulas are completed, added and refused in place, all by keyboard", async () => {
    const { page, box, settled, result, expectAccessible } = await open();
    await settled();
    await box("Model 4").press("Enter");
    await page.keyboard.type(" + hom");
    await page.getByRole("option", { name: "homework", selected: true }).waitFor();
    await expectAccessible();
    await page.keyboard.press("Tab");
    expect(await settled()).toContain("score ~ ses * sector + (ses | school) + homework");

    const refusal = page.locator("li", { has: box("Model 5") }).getByRole("alert");
    await page.keyboard.type(" + (");
    await refusal.locator("mark").waitFor();
    await result.locator(".outdated[inert]").waitFor();
    await box("Model 5").fill("score ~ homwork");
    await refusal.getByText(/homwork.*homework/).waitFor();
    await expectAccessible();
  });

  test("the data options reach every view and its command", async () => {
    const { view, box, list, unfold, page, settled, expectReproduced, expectAccessible } = await open();
    await view("Data");
    expect(await settled()).toContain("1,171 rows and 9 columns");
    await box("Keep the rows where").fill(`size >= 300 and school != 'S01' and sex != "$x"`);
    await box("Codes for a missing value").fill("absences=0,1");
    await list("As factors").selectOption("size");
    await unfold("Factors");
    await list("Reference level of").selectOption("sector");
    await list("Level").selectOption("public");
    await list("Centre on the grand mean").selectOption("homework");
    await list("Centre within clusters").selectOption("ses");
    await list("Clusters").selectOption("school");
    await page.getByLabel("Standardise").check();
    expect(await settled()).toMatch(/ses_within.*missing/s);
    await expectReproduced();
    await expectAccessible();

    await view("Model");
    await box("Formula").fill("score ~ ses_within + sector + homework + absences + (1 | school)");
    expect(await settled()).toContain("sector[private]");
    await expectReproduced();
  });

  test("the Model view's four readings", async () => {
    const { view, choose, list, settled, expectReproduced, expectAccessible } = await open({ colorScheme: "dark" });
    await view("Model");
    expect(await settled()).toContain("ses:sector[public]");
    await expectAccessible();
    await choose("Type III tests");
    await list("Standard errors and degrees of freedom").selectOption("kenward-roger");
    expect(await expectReproduced()).toMatch(/^ockham terms .* --df kenward-roger$/);
    await choose("Means");
    await list("Slopes of").selectOption("ses");
    expect(await expectReproduced()).toContain("--of sector");
    await choose("Checks");
    expect(await expectReproduced()).toMatch(/^ockham check/);
  });

  test("a binomial comparison", async () => {
    const { list, expectReproduced, page } = await open();
    await list("Open an example").selectOption("trials.csv");
    await page.getByRole("heading", { name: "Comparing models of recalled" }).waitFor();
    expect(await expectReproduced()).toContain("--family binomial");
  });

  test("the builder and the bootstrap", async () => {
    const { page, choose, unfold, box, button, settled, expectReproduced, expectAccessible } = await open();
    await settled();
    await unfold("Bootstrap");
    await box("Replicates").fill("40");
    await button("Run the bootstrap").click();
    await page.getByText("--bootstrap 40 --seed 1").waitFor();
    await expectReproduced();
    await choose("Bottom-up");
    expect(await expectReproduced()).toMatch(/^ockham build/);
    await expectAccessible();
    await button("Read the selected model").click();
    expect(await box("Formula").inputValue()).toContain("ses:sector + (1 + ses | school)");
  });

  test("a study follows its form, fills in, and can be cancelled", async () => {
    const { page, view, box, button, result, refusalAt, expectReproduced, expectAccessible } = await open();
    await view("Simulate");
    await box("Residual SD").fill("-1");
    expect(await refusalAt(box("Residual SD"))).not.toMatch(/Line|truth\.sigma/);
    await box("Residual SD").fill("1.5");
    await box("Replicates a condition").fill("100000000");
    expect(await box("Study file").inputValue()).toContain("sigma: 1.5");
    await button("Run the study").click();
    await page.locator(".result[aria-busy=true] .plot svg:visible").first().waitFor();
    await button("Cancel").click();
    await result.getByText("Stopped at 0%").waitFor();
    if (isChromium) await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(1);

    await box("Replicates a condition").fill("30");
    await button("Run the study").click();
    await expectReproduced();
    await expectAccessible();
  });

  test("PSIS-LOO, from the example and from a dropped file", async () => {
    const { view, choose, button, drop, result, expectReproduced, expectAccessible } = await open();
    await view("Bayes");
    await choose("PSIS-LOO");
    await button("Synthetic example").click();
    expect(await expectReproduced()).toBe("ockham loo linear.npy quadratic.npy cubic.npy");
    await expectAccessible();
    await drop("short.csv", "-1,-2\n-1.5,-2.5\n-1.2,-2.2\n");
    await result
      .getByRole("alert")
      .getByText(/short has 2|2 observations/)
      .waitFor();
  });

  test("PSIS-LOO reads NetCDF under the page's policy", async () => {
    const { view, choose, drop, button, expectReproduced } = await open();
    await view("Bayes");
    await choose("PSIS-LOO");
    await button("Open files").waitFor();
    await drop("keyed.nc", readFileSync("packages/compare/test/loo/fixtures/keyed.nc"));
    expect(await expectReproduced()).toBe("ockham loo keyed.nc");
  });

  test("a dropped study draws on the open data", async () => {
    const { drop, box, button, settled, expectReproduced } = await open();
    await settled();
    const truth = "truth: { formula: score ~ ses + (1 | school), pilot: schools.csv }";
    await drop("pilot.yaml", `replicates: 20\r\n${truth}\r\nmodels: [score ~ 1, score ~ ses]\r\n`);
    expect(await box("True model").inputValue()).toBe("score ~ ses + (1 | school)");
    await button("Run the study").click();
    await expectReproduced();
  });

  test("mediation with two candidates", async () => {
    const { view, button, settled, expectReproduced, expectAccessible } = await open();
    await view("Bayes");
    await button("Open the mediation example").click();
    await button("Fit the candidates").click();
    expect(await settled()).toMatch(/Convergence.*slopes a.*Pareto/s);
    await expectReproduced();
    await expectAccessible();
  });

  test("every view fits a phone", async () => {
    const { view, settled, button, expectAccessible } = await open({ viewport: { width: 360, height: 740 } });
    for (const name of ["Data", "Compare", "Model"]) {
      await view(name);
      await settled();
      await expectAccessible();
    }
    for (const [name, action] of Object.entries({ Simulate: "Run the study", Bayes: "Fit the candidates" })) {
      await view(name);
      await button(action).waitFor();
      await expectAccessible();
    }
  });
});
