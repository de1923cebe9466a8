import axe from "axe-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { apiAt } from "../support/api.ts";
import { executablePath, launchChromium } from "./chromium.ts";

/** Skips without the program, except in CI, where the test then fails. */
export const testWith = (program) => test.skipIf(!program && process.env.CI !== "true");

export const browserTest = testWith(executablePath);

let launching: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await launching)?.close());

function browser() {
  launching ??= launchChromium();
  return launching;
}

export const PATIENCE_MS = 60_000;
export const WIDE = { width: 1280, height: 860 };
export const PHONE = { width: 375, height: 740 };

export async function linkFor({ url }, fields = {}, tenantKey = "acme") {
  return (await apiAt(url).post(`/v1/tenants/${tenantKey}/portal-links`, fields)).body;
}

/**
 * A new browser profile at `url`. Every test that uses it also checks that the page threw nothing, broke
 * no rule of its policy, asked only loopback for anything, and put no token in a request's address.
 */
export async function visit(url, options = {}) {
  const context = await (await browser()).newContext({
    viewport: WIDE,
    locale: "en-US",
    timezoneId: "America/Sao_Paulo",
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const requests = [];
  const complaints = [];
  context.on("request", (request) => requests.push(request));
  context.on("weberror", (event) => complaints.push(event.error().stack));
  context.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  context.on("console", (message) => {
    if (/Content Security Policy|Trusted ?(Type|HTML|Script)/i.test(message.text()))
      complaints.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(complaints).toEqual([]);
    for (const request of requests) {
      expect(request.url()).toMatch(/^http:\/\/(127\.0\.0\.1|localhost):\d+\//);
      expect(`${request.url().split("#")[0]} ${request.headers().referer}`).not.toContain("rk_portal");
    }
  });
  const page = await context.newPage();
  await page.goto(url);
  return Object.assign(page, { sent: requests, complaints, ...shorthands(page) });
}

/** For a page or a frame. */
export function shorthands(page) {
  return {
    push: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
    follow: (name) => page.getByRole("link", { name, exact: true }).first().click(),
    enter: (label, text) => page.getByLabel(label, { exact: true }).fill(text),
    sees: (text) => page.getByText(text).locator("visible=true").first().waitFor(),
    heading: (name) => page.getByRole("heading", { name, exact: true }).waitFor(),
    typed: (label) => page.getByLabel(label, { exact: true }).inputValue(),
    text: () => page.locator("main").innerText(),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
  };
}

/** Opens a new link to one of the portal's pages. */
export async function openPortal(reknock, path = "/", { link = {}, ...options } = {}) {
  return visit(`${(await linkFor(reknock, link)).url}&page=${encodeURIComponent(path)}`, options);
}

export const endpointPage = ({ subscription_key }) => `/endpoints/${subscription_key}`;
export const webhookPage = ({ webhook_key }) => `/webhooks/${webhook_key}`;

/** The page loads everything again, as when its tab comes back into view. */
export const refresh = (page) => page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");

/** From now on the page's own timers stand still, so it learns of a change only by acting. */
export async function stopPolling(page) {
  await page.addInitScript(`{
    const wait = setTimeout;
    window.setTimeout = (work, ms, ...rest) => (ms >= 5000 && ms <= 300000 ? 0 : wait(work, ms, ...rest));
  }`);
  await page.reload();
}

/** Keeps the answers to `method` requests from the page, until the function that it returns is called. */
export async function delayAnswers(page, method) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/v1/**", async (route) => {
    if (route.request().method() !== method) return route.fallback();
    const response = await route.fetch();
    await released;
    await route.fulfill({ response });
  });
  return release;
}

/** `fail` gets the next POST, in place of the network. */
export async function failNextPost(page, fail) {
  let done = false;
  await page.route("**/v1/**", (route) => {
    if (done || route.request().method() !== "POST") return route.fallback();
    done = true;
    return fail(route);
  });
}

export const soon = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** Of any impact. */
export async function accessibilityViolations(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}
