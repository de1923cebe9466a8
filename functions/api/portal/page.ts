import { hash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { PAGES, SCRIPTS } from "../../../dist/portal/assets.ts";
import type { Config } from "../../config/config.ts";
import { ApiError } from "../../requests/errors.ts";
import { acceptsGzip, type GatewayRequest, type Reply } from "../gateway.ts";

type Branding = Config["portal"];
type PageName = keyof typeof PAGES;

/** Anything else could end the directive that it is written into, or allow every site. */
const ORIGIN = /^https?:\/\/(\*\.)?[a-z0-9.-]+(:\d+)?\/?$/i;

const digest = (text: string): string => hash("sha256", text, "base64");

/** The nonce passes from the page's script to the modules that it imports. */
function policy(page: PageName, nonce: string, embedOrigins: string[]): string {
  const ancestors = embedOrigins
    .filter((origin) => ORIGIN.test(origin))
    .map((origin) => origin.replace(/\/$/, ""));
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'sha256-${digest(PAGES[page].styles)}'`,
    "img-src data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
    `frame-ancestors ${ancestors.join(" ") || "'none'"}`,
  ].join("; ");
}

function escapeHtml(text = ""): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The scripts' addresses are relative, since a proxy may serve all of this under a path of its own. */
function scriptTags(page: PageName, nonce: string, { rawPath }: GatewayRequest): string {
  const [entry, ...shared] = PAGES[page].scripts.map(
    (file) => `${rawPath.endsWith("/") ? "../" : ""}portal/scripts/${file}`,
  );
  return [
    `<script type="module" nonce="${nonce}" src="${entry}"></script>`,
    ...shared.map((address) => `<link rel="modulepreload" nonce="${nonce}" href="${address}">`),
  ].join("\n");
}

function html(page: PageName, { name, color, logo }: Branding, scripts: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(name ?? "Webhooks")}</title>
${scripts}
<link rel="icon" href="${escapeHtml(logo ?? "data:,")}">
<style>${PAGES[page].styles}</style>
</head>
<body data-name="${escapeHtml(name)}" data-logo="${escapeHtml(logo)}" data-color="${escapeHtml(color)}">
<p id="not-loaded" class="empty">This page has not loaded. Reload it, with JavaScript on.
<span lang="pt-BR">Esta página não carregou. Recarregue-a, com o JavaScript ativado.</span></p>
</body>
</html>
`;
}

/** Harder than the API's answers are compressed, and whatever the size: a page has a budget. */
function packed(request: GatewayRequest, body: string, headers: Record<string, string>): Reply {
  return acceptsGzip(request)
    ? { status: 200, headers: { ...headers, "content-encoding": "gzip" }, body: gzipSync(body) }
    : { status: 200, headers, body };
}

export function servePage(page: PageName, settings: Branding, request: GatewayRequest): Reply {
  const { logoFile, embedOrigins } = settings;
  const branding = { ...settings, logo: logoFile ? readFileSync(logoFile, "utf8") : settings.logo };
  const version = `"${digest(JSON.stringify([html(page, branding, ""), PAGES[page].scripts, policy(page, "", embedOrigins)]))}"`;
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex",
    "cache-control": "private, no-cache",
    vary: "accept-encoding",
    etag: `W/${version}`,
  };
  // With no policy of its own: the browser keeps the one that has its copy's nonce.
  if (request.headers["if-none-match"]?.includes(version)) return { status: 304, headers };
  const nonce = randomBytes(16).toString("base64");
  return packed(request, html(page, branding, scriptTags(page, nonce, request)), {
    ...headers,
    "content-security-policy": policy(page, nonce, embedOrigins),
  });
}

/** A script's name has the hash of its text, so it never changes. */
export function serveScript(file: string, request: GatewayRequest): Reply {
  const script = SCRIPTS.get(file);
  if (script === undefined) throw new ApiError("routeNotFound");
  return packed(request, script, {
    "content-type": "text/javascript; charset=utf-8",
    "cache-control": "public, max-age=31536000, immutable",
    vary: "accept-encoding",
  });
}
