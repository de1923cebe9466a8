import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, endpointPath, request } from "../api.ts";
import { addressOf } from "../destination.ts";
import { EndpointForm } from "../form/form.tsx";
import { t } from "../preferences.ts";
import { goOnceDone } from "../router.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { nameOf } from "../ui/status.tsx";

interface StopProps {
  endpoint: Endpoint;
  kind: "disable" | "remove";
  work(): Promise<unknown>;
}

function Stop({ endpoint, kind, work }: StopProps): VNode {
  const [asking, setAsking] = useState(false);
  const words = {
    title: t.endpoint[`${kind}Title`],
    help: t.endpoint[`${kind}Help`],
    verb: t.endpoint[kind],
  };
  return (
    <section class="card card-body stack">
      <h2>{words.title}</h2>
      <p class="muted">{words.help}</p>
      <div>
        <Button kind={kind === "remove" ? "danger" : undefined} onClick={() => setAsking(true)}>
          {words.verb}
        </Button>
      </div>
      {asking && (
        <Confirm {...words} danger={kind === "remove"} work={work} onClose={() => setAsking(false)}>
          <code class="clamped">{addressOf(endpoint) || nameOf(endpoint)}</code>
        </Confirm>
      )}
    </section>
  );
}

export function Settings({
  endpoint,
  onSaved,
}: {
  endpoint: Endpoint;
  onSaved(stored: Endpoint, newLogin: boolean): void;
}): VNode {
  const disable = (): Promise<unknown> => request("PATCH", endpointPath(endpoint), { status: "DISABLED" });
  const remove = (): Promise<void> =>
    goOnceDone(
      request("DELETE", endpointPath(endpoint)).then(() => "#/"),
      "replaceState",
    );
  return (
    <div class="columns settings">
      <EndpointForm endpoint={endpoint} onSaved={onSaved} />
      {session.isOwner && (
        <div class="stack">
          {endpoint.status !== "DISABLED" && <Stop endpoint={endpoint} kind="disable" work={disable} />}
          <Stop endpoint={endpoint} kind="remove" work={remove} />
        </div>
      )}
    </div>
  );
}
