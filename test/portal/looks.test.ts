import { expect } from "vitest";
import { browserTest, endpointPage, openPortal, PHONE, visit, WIDE, webhookPage } from "./browser.ts";
import { flawsOf, SCREENSHOTS } from "./inspect.ts";
import { startShowcase } from "./showcase.ts";

const LOOKS = [
  ["wide-light", { viewport: WIDE, colorScheme: "light" }],
  ["phone-dark", { viewport: PHONE, colorScheme: "dark", locale: "pt-BR" }],
  ...(SCREENSHOTS
    ? [
        ["wide-dark", { viewport: WIDE, colorScheme: "dark", locale: "pt-BR" }],
        ["phone-light", { viewport: PHONE, colorScheme: "light" }],
      ]
    : []),
];

browserTest(
  "every page passes axe and fits its screen, wide and narrow, light and dark",
  { timeout: 600_000 },
  async () => {
    const { reknock, production, ledger, pending, retrying, dead } = await startShowcase();
    // Name, address, something that it shows once loaded, and a button to press.
    const pages = [
      ["endpoints", "/", ".chart"],
      ["new", "/endpoints/new", ".field-error", "[type=submit]"],
      ["endpoint", endpointPage(production), ".log"],
      ["tested", `${endpointPage(pending)}?status=sent`, ".notice.bad", ".page-head .primary"],
      ["recover", endpointPage(ledger), "dialog", ".page-head .button"],
      ["signing", `${endpointPage(ledger)}/signing`, ".figures li"],
      ["settings", `${endpointPage(ledger)}/settings`, ".header-row"],
      ["deliveries", "/deliveries?status=failed", ".log"],
      ["retrying", webhookPage(retrying), ".to-come"],
      ["curl", webhookPage(dead), "dialog pre", ".page-head .button"],
      ["not-found", "/nowhere", ".empty"],
    ];
    const problems = [];
    for (const [look, options] of LOOKS) {
      async function inspect(page, name) {
        await page.locator(".skeleton, .spinner").first().waitFor({ state: "detached" });
        await page.mouse.move(0, 0);
        if (SCREENSHOTS) {
          await page.setViewportSize({ ...options.viewport, height: look.startsWith("wide") ? 1000 : 1500 });
          await page.screenshot({ path: `${SCREENSHOTS}/${name}-${look}.png` });
        }
        problems.push(...(await flawsOf(page)).map((problem) => `${name}, ${look}: ${problem}`));
      }
      const page = await openPortal(reknock, "/nowhere", options);
      for (const [name, path, landmark, button] of pages) {
        await page.evaluate(
          (hash) =>
            new Promise((resolve) => {
              addEventListener("hashchange", resolve, { once: true });
              location.hash = hash;
            }).then(() => {}),
          path,
        );
        if (button) await page.locator(button).first().click();
        await page.locator(landmark).first().waitFor();
        await inspect(page, name);
      }
      const signedOut = await visit(`${reknock.url}/portal#token=old`, options);
      await signedOut.locator(".empty").waitFor();
      await inspect(signedOut, "expired");
    }
    expect(problems).toEqual([]);
  },
);
