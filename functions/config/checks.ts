// Rules that the construct's props and a local run's flags share. Each gives its complaint, or nothing.

export const MAX_RETENTION_DAYS = 3650;
export const DEFAULT_RETENTION_DAYS = 30;

export function refusePayloadRetention(days: number | undefined, retentionDays: number): string | undefined {
  if (days === undefined || days <= retentionDays) return undefined;
  return `must not be above the history's retention, which is ${retentionDays} days`;
}

/** Says nothing of a login in the URL. The complaint never repeats the text, which may hold a password. */
export function refuseProxyUrl(text: string): string | undefined {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null;
  if (url?.pathname === "/" && !url.search && !url.hash) return undefined;
  return "must be an http(s) URL with no path, such as http://proxy.example.com:3128";
}
