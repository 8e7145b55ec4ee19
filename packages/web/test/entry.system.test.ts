/** What is typed, picked or opened is taken as it was meant, or refused at its control. */
import { readFileSync } from "node:fs";
import { utils, write } from "@e965/xlsx";
import { expect, test } from "vitest";
import { inEachBrowser } from "./page.ts";

const PHONE = { viewport: { width: 360, height: 740 } };
const ROWS = Array.from({ length: 12 }, (_, i) => [i, 2 * i + Math.sin(i)]);

inEachBrowser((open) => {
  test("typing in an Add list adds one column", async () => {
    const { page, view, drop, list, result } = await open();
    await view("Data");
    await drop("pupils.csv", "pupil,popular,popteach\n1,2,3\n2,4,5\n3,5,9\n");
    await result.getByText("3 rows and").waitFor();
    await list("As factors").pressSequentially("pop");
    await page.keyboard.press("Enter");
    await result.getByText("--factor").waitFor();
    expect(await page.locator(".chips li").allInnerTexts()).toEqual([expect.stringMatching(/^popular/)]);
  });

  test("a decimal comma is one value, or is asked about", async () => {
    const { view, box, button, refusalAt } = await open(PHONE);
    await view("Simulate");
    await box("Residual SD").fill("0,3");
    expect(await box("Study file").inputValue()).toContain("sigma: 0.3");
    await box("Coefficient: x").fill("0,3");
    expect(await refusalAt(box("Coefficient: x"))).toContain("Write 0.3 for one, or 0, 3 for two");
    expect(await button("Run the study").isDisabled()).toBe(true);
    await box("Coefficient: x").fill("0.3");
    await box("Alpha").fill("5");
    await expect.poll(() => refusalAt(box("Alpha"))).not.toMatch(/Line|two/);
  });

  test("two LOO files of one name get a command that compares both", async () => {
    const { view, choose, button, drop, result, expectReproduced } = await open();
    await view("Bayes");
    await choose("PSIS-LOO");
    await button("Open files").waitFor();
    for (const name of ["linear", "cubic"]) await drop("loglik.npy", readFileSync(`examples/loo/${name}.npy`));
    await result.getByText('ockham loo loglik.npy "(2) loglik.npy"').waitFor();
    await expectReproduced();
  });

  test("a workbook opens past its codebook, and its sheets are listed", async () => {
    const { page, drop, list, result, expectReproduced } = await open();
    const book = utils.book_new();
    const codebook = [
      ["variable", "meaning"],
      ["dose", "mg"],
      ["gain", "kg"],
    ];
    utils.book_append_sheet(book, utils.aoa_to_sheet(codebook), "Sheet1");
    utils.book_append_sheet(book, utils.aoa_to_sheet([["dose", "gain"], ...ROWS]), "Sheet2");
    await drop("trial.xlsx", write(book, { type: "buffer", bookType: "xlsx" }));
    await result.getByText("--sheet Sheet2").waitFor();
    await expectReproduced();
    await list("Sheet").selectOption("Sheet1");
    await page.getByText("variable, meaning", { exact: true }).waitFor();
  });

  test("accents in Windows-1252 matter only in a column that is used", async () => {
    const { page, drop, box, refusalAt, expectReproduced } = await open();
    const text = `town,dose,gain\n${ROWS.map((row, i) => `${i % 2 ? "Köln" : "Genève"},${row}`).join("\n")}`;
    await drop("towns.csv", Buffer.from(text, "latin1"));
    await page.getByRole("heading", { name: "Comparing models of gain" }).waitFor();
    await expectReproduced();
    await box("Model 2").fill("gain ~ town");
    expect(await refusalAt(box("Model 2"))).toContain("“Encoding” (Data view)");
  });

  test("a refusal stands at its control, is traced from other views, and goes with its cause", async () => {
    const { page, view, box, button, unfold, settled, refusalAt } = await open(PHONE);
    await view("Data");
    await box("Keep the rows where").fill("agee > 3");
    expect(await refusalAt(box("Keep the rows where"))).toContain("agee");
    await view("Compare");
    await page
      .getByRole("alert")
      .getByText(/Keep the rows where.*agee/)
      .waitFor();
    await button("Change it in the Data view").click();
    await box("Keep the rows where").fill("");
    await view("Compare");
    await settled();
    expect(await page.getByRole("alert").count()).toBe(0);
    await unfold("Bootstrap");
    await box("Replicates").fill("many");
    await button("Run the bootstrap").click();
    expect(await refusalAt(box("Replicates"))).toMatch(/^“Replicates” must be .*"many"/);
    await box("Replicates").fill("20");
    await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  });

  test("cells that are pasted into a formula open as data", async () => {
    const { page, box, paste, settled } = await open();
    await settled();
    await paste(`dose\tgain\n${ROWS.map((row) => row.join("\t")).join("\n")}`, box("Model 1"));
    await page.getByRole("heading", { name: "Comparing models of gain" }).waitFor();
  });
});
