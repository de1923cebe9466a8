import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";

/** The way to start it, if it is installed. */
export async function findChromium(): Promise<(() => Promise<Browser>) | undefined> {
  // The portal's tests have the one way to find and start a browser, and tests are not type-checked.
  const chromium: { executablePath?: string; launchChromium(): Promise<Browser> } = await import(
    pathToFileURL(resolve("test/portal/chromium.ts")).href
  );
  if (chromium.executablePath) return chromium.launchChromium;
  console.log("\nChromium is not on PATH, so this section is left out.");
  return undefined;
}
