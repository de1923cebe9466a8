import { expect } from "vitest";
import { accessibilityViolations, PHONE, WIDE } from "./browser.ts";

/** A folder for a picture of every page. docs/portal.md says how the README's is made from these. */
export const SCREENSHOTS = process.env.PORTAL_SCREENSHOTS;

/** What axe finds, and whether the page is too wide for its screen. */
export async function flawsOf(page) {
  const overflows = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  return [...(await accessibilityViolations(page)), ...(overflows ? ["scrolls sideways"] : [])];
}

/** Checks the state that a test has reached: as it is, and on a phone in the other language and theme. */
export async function inspect(page, name) {
  async function look(label) {
    await page.locator(".skeleton, .spinner").first().waitFor({ state: "detached" });
    if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}-${label}.png`, fullPage: true });
    expect(await flawsOf(page), `${name}, ${label}`).toEqual([]);
  }
  async function switchTo(viewport) {
    const language = await page.evaluate("document.documentElement.lang");
    await page.setViewportSize(viewport);
    // Not real clicks, which would move the focus, and which a dialog would block.
    for (const index of [2, 1]) await page.locator(".switches button").nth(index).dispatchEvent("click");
    await page.locator(`html:not([lang="${language}"])`).waitFor();
  }
  await look("wide");
  await switchTo(PHONE);
  await look("phone");
  await switchTo(WIDE);
}
