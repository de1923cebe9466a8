import { createServer } from "node:net";
import puppeteer from "puppeteer-core";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../support/dev-server.ts";
import { findProgram } from "./chromium.ts";

export const firefoxPath = findProgram("firefox-esr", "firefox");

/**
 * The system's own Firefox, for one test. Puppeteer drives it, since Playwright needs a build of its own.
 *
 * Firefox calls its maker's services unasked, so it gets no DNS, and a proxy that hangs up for everything
 * but loopback. Should it still try to connect elsewhere, the environment variable makes it abort first,
 * which fails the test.
 */
export async function launchFirefox() {
  if (!firefoxPath) throw new Error("Firefox is not on PATH");
  const deadEnd = createServer((socket) => socket.destroy());
  await new Promise((resolve) => deadEnd.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void deadEnd.close());
  const { port } = deadEnd.address();
  const browser = await puppeteer.launch({
    browser: "firefox",
    timeout: 120_000,
    executablePath: firefoxPath,
    env: { PATH: process.env.PATH, HOME: temporaryFolder(), MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": port,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": port,
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
    },
  });
  onTestFinished(() => browser.close());
  return browser;
}
