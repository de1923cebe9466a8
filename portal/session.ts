import { applyPreferences } from "./preferences.ts";
import { redraw } from "./redraw.ts";
import { withQuery } from "./router.ts";
import { openChannel, tabStore } from "./storage.ts";

// One browser may hold links to several tenants. Opening a link gives it a random id, which takes the
// token's place in the address, as `?link=<id>`. Every reload, history entry and new tab then names the
// link that it belongs to, and gets that link's token or none.

const ASK_OTHER_TABS_MS = 400;

export type Ending = "expired" | "revoked" | "invalid";

interface Link {
  id: string;
  token: string;
  ended?: Ending;
}

/** Set once the API has described the token. */
interface Rights {
  tenantKey: string;
  readOnly: boolean;
  /** It may change settings, test, and see secrets. The platform's staff may not, though they can send again. */
  isOwner: boolean;
  expiresAt?: string | null;
}

export const session: Link & Rights = {
  id: "",
  token: "",
  tenantKey: "",
  readOnly: true,
  isOwner: false,
};

/** The portal and the console share an origin, and neither may take the other's link. */
const PAGE = location.pathname.split("/").findLast(Boolean);

const links = tabStore<Link>(`link.${PAGE}`);
/** A tab keeps only its latest link. The frames of one page share their storage, so each link has its own place. */
const placeOf = (id: string): string => (window === top ? "tab" : id);

const inAddress = (name: string): string => new URLSearchParams(location.search).get(name) ?? "";
const idInAddress = (): string => inAddress("link");

/**
 * For a link that can see every tenant: the one whose pages these are, if any. Another tenant's are another
 * load of the page, so nothing that was fetched or begun for one can pass to the next.
 */
export const visitedTenant = inAddress("tenant");

/** `hash` is one of that tenant's pages. With no tenant, it is one of the link's own. */
export function tenantHref(tenant: string | undefined, hash = "#/"): string {
  return withQuery("", { link: session.id, tenant }) + hash;
}

function linkInAddress(): URLSearchParams | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  return !location.hash.startsWith("#/") && fields.has("token") ? fields : undefined;
}

function hold(link: Link, hash = location.hash): void {
  Object.assign(session, link);
  links.set(placeOf(link.id), link);
  history.replaceState(null, "", tenantHref(visitedTenant, hash));
  redraw();
}

/** The API has refused the token. */
export function endSession(ended: Ending): void {
  if (session.token) hold({ id: session.id, token: "", ended });
}

function open(fields: URLSearchParams): void {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";
  const token = fields.get("token")?.trim() ?? "";
  // Anything else cannot go into a header, and would look like a network failure.
  const link: Link = /^[\w-]+$/.test(token) ? { id, token } : { id, token: "", ended: "invalid" };
  hold(link, `#/${(fields.get("page") ?? "").replace(/^\//, "")}`);
  applyPreferences({ language: fields.get("lang"), theme: fields.get("theme") });
}

// "Open in new tab" starts with empty storage. A tab with the same link lends its token, so the token
// never has to outlive the tabs.
const tabs = openChannel(`links.${PAGE}`);

tabs?.addEventListener("message", ({ data: { wants } }) => {
  if (wants === session.id && session.token) tabs.postMessage({ id: session.id, token: session.token });
});

/** A busy tab may answer after the wait, which still signs this one in. */
function borrow(id: string): Promise<void> {
  return new Promise((resolve) => {
    tabs?.addEventListener("message", ({ data }) => {
      if (data.id === id && !session.token && !session.ended) resolve(hold(data));
    });
    tabs?.postMessage({ wants: id });
    setTimeout(resolve, ASK_OTHER_TABS_MS);
  });
}

export async function startSession(): Promise<void> {
  const fields = linkInAddress();
  if (fields) return open(fields);
  applyPreferences();
  session.id = idInAddress();
  const kept = links.get(placeOf(session.id));
  if (kept && kept.id === (session.id || kept.id)) hold(kept);
  else if (session.id) await borrow(session.id);
}

/** A link pasted into this tab, or a step back to an earlier one, can change the address and load nothing. */
export function addressNamesAnotherLink(): boolean {
  return !!linkInAddress() || idInAddress() !== session.id;
}
