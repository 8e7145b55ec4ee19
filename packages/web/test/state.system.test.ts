/** Settings belong to their table, and nothing is lost unasked. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inEachBrowser } from "./page.ts";

const REACTION = readFileSync("examples/reaction.csv", "utf8");
const cells = (values) => `dose\tgain\n${values.map((value, i) => `${i}\t${value}`).join("\n")}\n`;
const WITH_COMMAS = cells(["1,250", "2,500", "2,750", "4,125"]);
const WITH_POINTS = cells(["3.250", "2.500", "6.750", "8.125"]);

inEachBrowser((open) => {
  /** A study that runs until it is stopped. */
  const endlessStudy = async ({ page, view, box, button }) => {
    await view("Simulate");
    await box("Replicates a condition").fill("100000000");
    await button("Run the study").click();
    await page.locator(".result[aria-busy=true] .document").waitFor();
  };

  test("a second paste starts with no settings, and the first can be had back with its own", async () => {
    const { page, view, paste, unfold, list, button, result, asksBeforeLeaving } = await open();
    await view("Data");
    expect(await asksBeforeLeaving()).toBe(false);
    await paste(WITH_COMMAS);
    await page.getByRole("heading", { name: "pasted.txt" }).waitFor();
    await unfold("Reading the file");
    await list("Decimal mark").selectOption("comma");
    await result.getByText("1.25 to 4.125").waitFor();
    await paste(WITH_POINTS);
    await result.getByText("2.5 to 8.125").waitFor();
    expect(await list("Decimal mark").inputValue()).toBe("");
    expect(await asksBeforeLeaving()).toBe(true);
    await page.getByRole("region", { name: "Data" }).getByRole("button", { name: "pasted.txt" }).click();
    await result.getByText("1.25 to 4.125").waitFor();
    expect(await list("Decimal mark").inputValue()).toBe("comma");
    await page.goBack();
    await result.getByText("2.5 to 8.125").waitFor();
    expect(await button("Use them here").count()).toBe(1);
  });

  test("another file of the same name gets the old settings only on request, after a reload too", async () => {
    const { page, view, drop, box, button, result } = await open();
    const rows = REACTION.trim().split("\n");
    await view("Data");
    await drop("data.csv", REACTION);
    await page.getByRole("heading", { name: "data.csv" }).waitFor();
    await box("Keep the rows where").fill("age > 50");
    await page.waitForURL(/where/);
    await page.reload();
    await page.getByText("Open this file to run its analysis").waitFor();
    await drop("data.csv", rows.slice(0, 41).join("\n"));
    await result.getByText("40 rows and").waitFor();
    expect(await box("Keep the rows where").inputValue()).toBe("");
    await button("Use them here").click();
    await result.getByText('--where "age > 50"').waitFor();
  });

  test("an address of version 1 takes the file that it names", async () => {
    const { page, drop, settled } = await open({ fragment: "#v=1&file=a.csv&where=age>50&models=rt~1&models=rt~age" });
    await page.getByText("Open this file to run its analysis").waitFor();
    await drop("a.csv", REACTION);
    expect(await settled()).toContain('--where "age>50"');
  });

  test("a study's pilot is the table as the Data view prepares it", async () => {
    const { page, view, drop, box, button, settled, expectReproduced } = await open();
    const outcome = (i) => (i % 10 === 0 ? 9999 : 3 * (i % 2) + Math.sin(i));
    await view("Data");
    await drop("pilot.csv", `x,y\n${Array.from({ length: 60 }, (_, i) => `${i % 2},${outcome(i)}`).join("\n")}`);
    await page.getByRole("heading", { name: "pilot.csv" }).waitFor();
    await box("Codes for a missing value").fill("9999");
    await view("Model");
    await box("Formula").fill("y ~ x");
    await settled();
    await button("Use this model as the pilot of a study").click();
    await box("Replicates a condition").fill("50");
    await button("Run the study").click();
    expect(await settled()).toMatch(/1\.000/);
    await expectReproduced();
  });

  test("Back from the Data view keeps the filter, and does not stop a finished result", async () => {
    const { page, view, box, settled, result } = await open();
    await settled();
    await view("Data");
    await box("Keep the rows where").fill("size > 300");
    await settled();
    await page.clock.install();
    await page.goBack();
    await result.getByText(/ockham compare .*--where/).waitFor();
    await settled();
    await page.clock.fastForward(20_000);
    expect(await settled()).not.toContain("Stopped");
  });

  test("a study runs on through a keystroke, a dropped file, a double click and another view", async () => {
    const actions = await open();
    const { page, view, box, button, drop, result, asksBeforeLeaving } = actions;
    await endlessStudy(actions);
    const running = page.getByRole("region", { name: "Running jobs" }).getByRole("progressbar");
    await box("Residual SD").fill("2");
    await drop("other.csv", REACTION);
    await drop("other.yaml", "models: [y ~ 1]\n");
    await button("Bring that back").click();
    expect(await box("Residual SD").inputValue()).toBe("2");
    await view("Compare");
    expect([await running.isVisible(), await asksBeforeLeaving()]).toEqual([true, true]);
    await button("Show").click();
    await result.getByText("from before your last change").waitFor();
    await button("Cancel").click();
    await actions.doubleClick(button("Run the study"));
    await page.locator(".result[aria-busy=true] .document").waitFor();
    expect(await running.isVisible()).toBe(true);
  });

  test("a stopped study is continued, saved and opened again", async () => {
    const actions = await open();
    const { page, button, drop, download, result, asksBeforeLeaving } = actions;
    const stopAndSave = async () => {
      await button("Stop").click();
      await result.getByText(/Stopped at/).waitFor();
      expect(await asksBeforeLeaving()).toBe(true);
      return JSON.parse(readFileSync((await download(button("Save it, to continue later"))).path, "utf8"));
    };
    await endlessStudy(actions);
    const first = await stopAndSave();
    expect(first).toMatchObject({ version: 1, study: expect.stringContaining("100000000") });
    await expect.poll(asksBeforeLeaving).toBe(false);
    const tables = () => result.locator("table").allInnerTexts();
    const before = await tables();
    await button("Continue").click();
    await expect.poll(tables, { timeout: 60_000 }).not.toEqual(before);
    expect((await stopAndSave()).state).not.toEqual(first.state);

    await drop("stopped-study.ockham", JSON.stringify({ ...first, study: first.study.replace("seed: 1", "seed: 2") }));
    await button("Continue the saved study").click();
    await page
      .getByRole("alert")
      .getByText(/a study with other settings/)
      .waitFor();
  });

  test("a saved study of version 1 goes on to the result of an unbroken run", async () => {
    const { drop, button, expectReproduced } = await open();
    await button("Open your data").waitFor();
    await drop("stopped-study.ockham", readFileSync("packages/web/test/fixtures/stopped-study-1.ockham"));
    await button("Continue the saved study").click();
    await expectReproduced();
  });

  test("a bootstrap outlasts a look at the builder and an edit, and prints no p of zero", async () => {
    const { page, choose, unfold, box, button, settled, result, exported, asksBeforeLeaving } = await open();
    await settled();
    await unfold("Bootstrap");
    await box("Replicates").fill("60");
    await button("Run the bootstrap").click();
    await choose("Bottom-up");
    await page.getByRole("heading", { name: "Variables" }).waitFor();
    await choose("Your models");
    await result.getByText("--bootstrap 60").waitFor();
    expect(await settled()).not.toContain("0.0000");
    await box("Model 1").fill("score ~ sex + (1 | school)");
    await button("Show the bootstrap from before your last change").click();
    expect(await settled()).toMatch(/"score ~ 1 \+ \(1 \| school\)".*--bootstrap 60/);
    expect(await asksBeforeLeaving()).toBe(true);
    await exported("Markdown");
    await expect.poll(asksBeforeLeaving).toBe(false);
  });

  test("a mediation runs on through a Data option and the bootstrap's seed", async () => {
    const { view, box, button, unfold, settled } = await open();
    await view("Bayes");
    await button("Open the mediation example").click();
    await button("Fit the candidates").click();
    await view("Compare");
    await unfold("Bootstrap");
    await box("Seed").fill("5");
    await view("Data");
    await box("Codes for a missing value").fill("999");
    await view("Bayes");
    const text = await settled();
    expect(text).toMatch(/from before your last change.*Convergence/s);
    expect(text).not.toMatch(/--seed|--missing/);
  });

  test("a double click on × removes one model", async () => {
    const { page, button, settled, doubleClick } = await open();
    await settled();
    await doubleClick(button("Remove model 2"));
    expect(await page.locator(".formulas li").count()).toBe(3);
  });
});
