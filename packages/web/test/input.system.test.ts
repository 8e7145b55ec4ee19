import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startPlainHost } from "../../../bench/support/browsers.mjs";
import { inEachBrowser } from "./page.ts";

const FIXTURES = "packages/compare/test/table/fixtures";
const REACTION = readFileSync("examples/reaction.csv");

/** Three factors of 5,000 levels, crossed at random, so that the factor fills in: minutes of work in one synchronous call. */
const level = (i) => Math.floor(5000 * ((Math.abs(Math.sin(i)) * 1e4) % 1));
const CROSSED = `c,a,b,y\n${Array.from({ length: 40_000 }, (_, i) => `${level(-i - 0.5)},${i % 5000},${level(i)},${Math.sin(i).toFixed(3)}`).join("\n")}`;

async function listen(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

inEachBrowser((open, isChromium) => {
  test("a dropped file gets a first comparison, and the address keeps the analysis but no data", async () => {
    const { page, drop, box, settled, exported } = await open();
    await settled();
    await drop("my data.csv", REACTION);
    await page.getByRole("heading", { name: "Comparing models of sleep" }).waitFor();
    await box("Model 1").fill("rt ~ 1");
    await box("Model 2").fill("rt ~ age");
    await settled();
    const before = await exported("CSV");
    await page.waitForURL(/rt\+%7E\+age/);
    expect(new URL(page.url()).hash).toMatch(
      /^#v=2&file=my\+data.csv&fingerprint=\d+-\w+&models=rt\+%7E\+1&models=rt\+%7E\+age$/,
    );

    await page.reload();
    await page.getByText("Open this file to run its analysis").waitFor();
    await drop("my data.csv", REACTION);
    await settled();
    expect(await exported("CSV")).toBe(before);
    await page.goBack();
    await page.getByRole("heading", { name: "Comparing models of score" }).waitFor();
  });

  test("cells can be pasted", async () => {
    const { paste, view, result } = await open();
    await view("Data");
    await paste("dose\tgain\n1\t2,5\n2\t\n3\t4,5\n");
    await result.getByText("2.5 to 4.5").waitFor();
  });

  test("each file format is read", async () => {
    const { page, view, drop, settled } = await open();
    await view("Data");
    for (const name of ["survey.sav", "survey.zsav", "survey-15.dta", "visits-zstd.parquet", "visits.xlsx"]) {
      await drop(name, readFileSync(`${FIXTURES}/${name}`));
      await page.getByText(`ockham describe ${name}`).waitFor();
      expect(await settled()).toMatch(/\d+ rows and \d+ columns/);
    }
  });

  test("a bad file is refused with its cause, and leaves no earlier result standing", async () => {
    const { page, drop, settled, result } = await open();
    await settled();
    await drop("paper.pdf", "%PDF-1.7");
    await page.getByRole("alert").getByText("a PDF or RTF document").waitFor();
    expect(await result.locator("table").count()).toBe(0);
    await drop("ragged.csv", "a,b\n1,2\n3,4\n5,6,7\n8,9\n");
    await page
      .getByRole("alert")
      .getByText(/line 4/i)
      .waitFor();
  });

  test("markup in a name stays text", async () => {
    const name = "<img src=x onerror=alert('$1')>";
    const { page, drop, box, view, settled, exported, expectReproduced } = await open();
    await drop("<b>it's.csv", String(REACTION).replace("smoker", name).replaceAll("never", "</svg><script>1</script>"));
    await page.getByRole("heading", { name: "Comparing models of sleep" }).waitFor();
    await box("Model 2").fill("sleep ~ img");
    await page.keyboard.press("Enter");
    expect(await settled()).toContain(`sleep ~ \`${name}\``);
    expect(await exported("Report")).not.toMatch(/<img|<script/);
    for (const tab of ["Data", "Model"]) {
      await view(tab);
      expect(await settled()).toContain(name);
    }
    await page.locator(".plot svg:visible").getByText("<img").first().waitFor();
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
    await drop("it's $HOME.csv", String(REACTION).replace("smoker", name));
    await view("Compare");
    await page.getByText("$HOME.csv'").waitFor();
    await expectReproduced();
  });

  test("a long fit can be cancelled, and never replaces a newer result", async () => {
    const { page, drop, box, button, settled } = await open();
    await drop("crossed.csv", CROSSED);
    await page.getByRole("heading", { name: "Comparing models of y" }).waitFor();
    await box("Model 2").fill("y ~ (1 | a) + (1 | b) + (1 | c)");
    await button("Cancel").click();
    await button("Run again").click();
    await button("Cancel").waitFor();
    await box("Model 2").fill("y ~ a + b");
    expect(await settled()).toContain("y ~ a + b");
    // The worker that held the long fit is gone, so its answer cannot come.
    if (isChromium) await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(1);
  });

  // Only Chromium lets a test into a worker.
  test.runIf(isChromium)("a link starts no study, and its fits are stopped if they take long", async () => {
    const { page, view, button, settled } = await open({
      fragment: "#v=1&example=schools.csv&view=simulate&formula=score~ses",
    });
    await page.getByText("simulated data sets in all").waitFor();
    expect(page.workers()).toHaveLength(1);
    // The models that the page fills in here are not the user's say-so.
    await view("Compare");
    await settled();

    // A worker that never answers stands for a fit that never ends.
    await page
      .workers()[0]
      .evaluate(`addEventListener("message", () => { for (;;); }); self.postMessage = () => {}; 0`);
    await page.clock.install();
    await view("Model");
    await page.clock.fastForward(10_000);
    await button("Run again").click();
    expect(await settled()).toContain("A model of score");
  });

  test("a damaged link is named, and the example shown", async () => {
    const { page, settled } = await open({ fragment: "#v=3&view=data" });
    await page.getByRole("alert").getByText("newer version").waitFor();
    expect(await settled()).toContain("Comparing models of score");
  });

  test("the folder works under a sub-path of a plain host, and little loads before the first result", async () => {
    const host = await startPlainHost();
    onTestFinished(() => void host.stop());
    const { settled, view, box, button } = await open({ address: host.address });
    await settled();
    expect(host.bytesBeforePlots()).toBeLessThan(400_000);
    await view("Simulate");
    await box("Replicates a condition").fill("5");
    await button("Run the study").click();
    expect(await settled()).toContain("50 replicates");
  });

  test("the policy binds the page, its worker and the pool's workers", async () => {
    const reached = [];
    const elsewhere = await listen(({ url }, response) => {
      reached.push(url);
      response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript" }).end();
    });
    const { page, faults, requests, view, box, button } = await open();
    await view("Simulate");
    await box("Replicates a condition").fill("100000000");
    await button("Run the study").click();
    await page.locator(".plot svg:visible").first().waitFor();
    if (isChromium) expect(page.workers().length).toBeGreaterThan(2);
    expect(faults).toEqual([]);

    const attempts = `Promise.allSettled([fetch("${elsewhere}/a"), import("${elsewhere}/b.js"), fetch("${page.url()}")])
    .then((outcomes) => outcomes.map(({ status }) => status).join())`;
    for (const scope of [page, ...(isChromium ? page.workers() : [])])
      expect(await scope.evaluate(attempts)).toBe("rejected,rejected,rejected");
    if (isChromium) expect(page.workers().filter((worker) => !worker.url().startsWith("blob:"))).toEqual([]);
    // Firefox lets no test into a worker, so one is started here as the page starts its own.
    const answer = await page.evaluate((source) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), {
        type: "module",
      });
      return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
    }, `${attempts}.then((outcome) => postMessage(outcome))`);
    expect(answer).toBe("rejected,rejected,rejected");
    expect(reached).toEqual([]);
    await page.close();
    // The browser has logged each refusal.
    faults.length = requests.length = 0;
  });
});
