import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { SCRIPT, STYLES } from "../../../dist/portal/assets.ts";
import type { Config } from "../../config/config.ts";
import type { GatewayRequest, Reply } from "../gateway.ts";

type Branding = Config["portal"];

/** Anything else could end the directive that it is written into, or allow every site. */
const ORIGIN = /^https?:\/\/(\*\.)?[a-z0-9.-]+(:\d+)?\/?$/i;

const digest = (text: string): string => hash("sha256", text, "base64");

const POLICY = [
  "default-src 'none'",
  `script-src 'sha256-${digest(SCRIPT)}'`,
  `style-src 'sha256-${digest(STYLES)}'`,
  "img-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

function escapeHtml(text = ""): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The script and styles are inline: one request, and so at most one cold start, draws the page. */
function html({ name, color, logoFile, ...branding }: Branding): string {
  const logo = logoFile ? readFileSync(logoFile, "utf8") : branding.logo;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(name ?? "Webhooks")}</title>
<link rel="icon" href="${escapeHtml(logo ?? "data:,")}">
<style>${STYLES}</style>
</head>
<body data-name="${escapeHtml(name)}" data-logo="${escapeHtml(logo)}" data-color="${escapeHtml(color)}">
<noscript>This page needs JavaScript. <span lang="pt-BR">Esta página precisa de JavaScript.</span></noscript>
<script type="module">${SCRIPT}</script>
</body>
</html>
`;
}

export function portalPage(branding: Branding, request: GatewayRequest): Reply {
  const body = html(branding);
  const ancestors = branding.embedOrigins
    .filter((origin) => ORIGIN.test(origin))
    .map((origin) => origin.replace(/\/$/, ""));
  const version = `"${digest(body)}"`;
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": `${POLICY}; frame-ancestors ${ancestors.join(" ") || "'none'"}`,
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex",
    "cache-control": "no-cache",
    vary: "accept-encoding",
    etag: `W/${version}`,
  };
  return request.headers["if-none-match"]?.includes(version)
    ? { status: 304, headers }
    : { status: 200, headers, body };
}
