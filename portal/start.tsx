import { render, type VNode } from "preact";
import { type Answer, get } from "./api.ts";
import { applyBrandColor } from "./branding.ts";
import { useResource } from "./hooks.ts";
import { t } from "./preferences.ts";
import { onRedraw, redraw } from "./redraw.ts";
import { addressNamesAnotherLink, session, startSession, visitedTenant } from "./session.ts";
import { Shell } from "./shell.tsx";
import { Empty } from "./ui/layout.tsx";
import { Loaded } from "./ui/notices.tsx";

/** The whole page, for a link that works. */
type App = (props: { identity: Answer<"Identity"> }) => VNode;

function SignedIn({ App }: { App: App }): VNode | null {
  // Asked for while the words are on their way.
  const resource = useResource("me", () => get<Answer<"Identity">>("/v1/me"));
  const identity = resource.data;
  session.readOnly = identity?.read_only ?? true;
  session.isOwner = !session.readOnly && !identity?.staff;
  session.tenantKey = identity?.tenant_key ?? visitedTenant;
  session.expiresAt = identity?.expires_at;
  if (!t) return null;
  if (identity) return <App identity={identity} />;
  return (
    <Shell>
      <Loaded resource={resource}>{() => null}</Loaded>
    </Shell>
  );
}

function SignedOut(): VNode | null {
  const cause = session.ended ?? "noLink";
  if (!t) return null;
  return (
    <Shell>
      <Empty
        page
        icon={cause === "expired" ? "clock" : "lock"}
        title={t.shell[cause]}
        help={t.shell[`${cause}Help`]}
      />
    </Shell>
  );
}

/** Signs in with the link in the address, and keeps `App` drawn. */
export async function start(App: App): Promise<void> {
  const root = document.body.appendChild(document.createElement("div"));
  addEventListener("popstate", () => {
    if (!addressNamesAnotherLink()) return redraw();
    // A page serves one link, so nothing that it has loaded or begun can pass to another tenant.
    onRedraw(() => {});
    render(null, root);
    location.reload();
  });
  applyBrandColor();
  await startSession();
  onRedraw(() => {
    if (t) document.getElementById("not-loaded")?.remove();
    render(session.token ? <SignedIn App={App} /> : <SignedOut />, root);
  });
  redraw();
}
