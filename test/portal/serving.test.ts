import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { gatewayEvent } from "../../local/gateway.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { blockUnder, runBlock } from "../support/docs.ts";
import { startReknock, startScene } from "../support/reknock.ts";
import { browserTest, endpointPage, linkFor, openPortal, visit } from "./browser.ts";

async function fetchPortal(portal = {}) {
  const reknock = await startReknock({ settings: { portal } });
  const { text, headers } = await reknock.admin.get("/portal", { token: "" });
  const directives = headers.get("content-security-policy").split("; ");
  const policy = Object.fromEntries(directives.map((directive) => directive.split(/ (.*)/s)));
  return { reknock, text, headers, policy };
}

const inside = (tag, html) => new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, "s").exec(html)[1];

test("the policy allows the page's own script and styles, its own API, and nothing else", async () => {
  const { reknock, text, headers, policy } = await fetchPortal();
  expect(policy).toEqual({
    "default-src": "'none'",
    "script-src": `'nonce-${/<script type="module" nonce="([\w+/]{22}==)"/.exec(text)[1]}'`,
    "style-src": `'sha256-${hash("sha256", inside("style", text), "base64")}'`,
    "img-src": "data:",
    "connect-src": "'self'",
    "base-uri": "'none'",
    "form-action": "'none'",
    "frame-ancestors": "'none'",
    "require-trusted-types-for": "'script'",
    "trusted-types": "'none'",
  });
  expect(headers.get("referrer-policy")).toBe("no-referrer");
  const again = await reknock.admin.get("/portal", { token: "" });
  expect(again.headers.get("content-security-policy")).not.toContain(policy["script-src"]);
});

const filesSentTo = (page) => page.sent.filter((request) => !request.url().includes("/v1/"));

browserTest.for([
  ["en", "Falha definitiva"],
  ["pt-BR", "Dead-lettered"],
])("in %s, the first load is under 60 KB as sent, with one language and no form", async ([lang, foreign]) => {
  const { reknock } = await startScene();
  const page = await visit(`${(await linkFor(reknock)).url}&lang=${lang}`);
  await page.locator(".chart").waitFor();
  const answers = await Promise.all(filesSentTo(page).map((request) => request.response()));
  const sizes = answers.map((answer) => Number(answer.headers()["content-length"]));
  expect(sizes).toHaveLength(4);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(60_000);
  const text = (await Promise.all(answers.map((answer) => answer.text()))).join();
  for (const absent of [foreign, "timingSafeEqual", "only_checking", "$dynamicRef", 'lease_seconds":'])
    expect(text).not.toContain(absent);
});

browserTest("a part that cannot be downloaded says so, and a reload brings it", async () => {
  const { reknock, subscription } = await startScene();
  const page = await openPortal(reknock, endpointPage(subscription));
  await page.route("**/scripts/parts-*", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.follow("Settings");
  await page.sees("This part of the page did not load");
  await page.push("Reload");
  expect(await page.typed("URL")).toBe(subscription.url);
});

browserTest("it also loads with a slash after its name", async () => {
  const { reknock } = await startScene();
  const page = await visit((await linkFor(reknock)).url.replace("#", "/#"));
  await page.heading("Endpoints");
  await page.reload();
  await page.heading("Endpoints");
  expect((await reknock.admin.get("/portal/scripts/none.js")).status).toBe(404);
});

test("a browser that has the page already is not sent it again, until the branding changes", async () => {
  const [first, renamed] = await Promise.all([fetchPortal(), fetchPortal({ name: "Other" })]);
  const again = { headers: { "if-none-match": first.headers.get("etag") } };
  expect(await first.reknock.admin.get("/portal/", again)).toMatchObject({ status: 304, text: "" });
  expect((await renamed.reknock.admin.get("/portal", again)).status).toBe(200);
});

test("only the named origins may embed it", async () => {
  const { policy } = await fetchPortal({
    embedOrigins: ["https://app.example.com", "https://*.example.org:8443"],
  });
  expect(policy["frame-ancestors"]).toBe("https://app.example.com https://*.example.org:8443");
});

test("the Lambda's folder serves the portal by itself, and does not load it for anything else", async () => {
  const { env } = await startReknock();
  const folder = temporaryFolder();
  cpSync(new URL("../../dist/functions/api", import.meta.url), folder, { recursive: true });
  const request = (target) =>
    JSON.stringify(gatewayEvent({ method: "GET", target, headers: {}, body: Buffer.alloc(0) }));
  const program = `
    import { Session } from "node:inspector";
    const { handler } = await import("./index.mjs");
    const loaded = [];
    const session = new Session();
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => loaded.push(params.url));
    session.post("Debugger.enable");
    const seen = [];
    for (const event of [${request("/health")}, ${request("/portal")}]) {
      const { statusCode, body } = await handler(event, { getRemainingTimeInMillis: () => 9000 });
      seen.push([statusCode, body.includes("<!doctype html>"), loaded.some((url) => /page-\\w+\\.mjs$/.test(url))]);
    }
    console.log(JSON.stringify(seen));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: "utf8",
  });
  expect(JSON.parse(output.trim().split("\n").at(-1))).toEqual([
    [200, false, false],
    [200, true, true],
  ]);
});

test("the manual's command makes a link to the portal", async () => {
  const reknock = await startReknock();
  await reknock.tenant();
  const env = { REKNOCK_URL: reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN };
  const { url, token } = JSON.parse(
    (await runBlock(blockUnder("docs/portal.md", "Make a link"), { env })).stdout,
  );
  expect(url).toBe(`${reknock.url}/portal#token=${token}`);
});
