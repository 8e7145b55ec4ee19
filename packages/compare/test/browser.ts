import { basename } from "node:path";
import { onTestFinished } from "vitest";
import { launchChromium } from "../../../bench/support/browsers.mjs";

/** An empty page in Chromium, which can import the built library from /index.js. It closes with the test. */
export async function libraryPage() {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // Every request is answered here, from the built library.
  await page.context().route("**/*", (route) => {
    const name = basename(new URL(route.request().url()).pathname);
    return route.fulfill(name ? { path: `dist/browser/${name}` } : { contentType: "text/html", body: "" });
  });
  await page.goto("http://localhost/");
  return page;
}
