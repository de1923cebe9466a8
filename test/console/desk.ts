import { expect } from "vitest";
import { PHONE, visit, WIDE } from "../portal/browser.ts";
import { flawsOf, SCREENSHOTS } from "../portal/inspect.ts";
import { HOUR, startReknock } from "../support/reknock.ts";

/** Its clock starts two hours back, so that it stays behind the browser's and the HTTP server's. */
export async function startPlatform(options = {}) {
  const reknock = await startReknock(options);
  reknock.clock.at -= 2 * HOUR;
  return reknock;
}

export async function consoleLink({ admin }, fields = {}, request = undefined) {
  return (await admin.post("/v1/console-links", { expires_in: 86_400, ...fields }, request)).body;
}

/** Opens a new link to one of the console's pages, or with `tenant` to one of that tenant's. */
export async function openConsole(reknock, path = "/", { tenant = "", token = "", ...options } = {}) {
  const fields = new URLSearchParams({ token: token || (await consoleLink(reknock)).token, page: path });
  const query = tenant && `?tenant=${encodeURIComponent(tenant)}`;
  return visit(`${reknock.url}/console${query}#${fields}`, options);
}

/** Each row's cells, with their white space evened out. */
export async function rowsOf(page, table) {
  const rows = page.getByRole("table", { name: table, exact: true }).locator("tbody tr");
  const texts = await rows.allInnerTexts();
  return texts.map((row) => row.split("\t").map((cell) => cell.replace(/\s+/g, " ").trim()));
}

export async function search(page, label, text) {
  await page.enter(label, text);
  await page.push("Search");
}

export const confirm = (page, verb) => page.push(verb, page.getByRole("dialog"));

/** Checks the state that a test has reached with axe: as it is, and on a phone in the other theme. */
export async function inspect(page, name) {
  for (const [label, viewport] of Object.entries({ wide: WIDE, phone: PHONE })) {
    await page.setViewportSize(viewport);
    await page.locator(".skeleton, .spinner").first().waitFor({ state: "detached" });
    if (SCREENSHOTS)
      await page.screenshot({ path: `${SCREENSHOTS}/console-${name}-${label}.png`, fullPage: true });
    expect(await flawsOf(page), `${name}, ${label}`).toEqual([]);
    // Not a real click, which a dialog would block.
    await page.locator(".switches button").last().dispatchEvent("click");
  }
  await page.setViewportSize(WIDE);
}
