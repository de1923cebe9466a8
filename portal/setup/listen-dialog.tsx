import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { API_URL } from "../api.ts";
import { inWords } from "../form/fault-list.tsx";
import type { Fault } from "../form/faults.ts";
import { readTypes, readUrl, visible } from "../form/readers.ts";
import { words } from "../on-demand/words.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button, CopyButton } from "../ui/buttons.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { bind, Field, VERBATIM } from "../ui/field.tsx";
import { Code } from "../ui/layout.tsx";
import { listenCommand } from "./commands.ts";
import { LinkTokenWarning } from "./link-token.tsx";

/** A server on one's own computer seldom has TLS, and is often known by its port alone. */
const withLocalDefaults = (typed: string): string =>
  visible(typed)
    .replace(/^:?(?=\d+(\/|$))/, "localhost:")
    .replace(/^(?=[\w[])(?!\w+:\/|https?[:/])/i, "http://");

export function ListenDialog({ eventType = "", onClose }: { eventType?: string; onClose(): void }): VNode {
  const [typedUrl, setTypedUrl] = useState("http://localhost:3000/hooks");
  const [typedTypes, setTypedTypes] = useState(eventType);
  const { setup } = words();
  const faults: Fault[] = [];
  const forwardTo = readUrl(withLocalDefaults(typedUrl), () => {});
  const eventTypes = readTypes(typedTypes, (cause, item) =>
    faults.push({ field: "event_types", cause, item }),
  );
  const command =
    forwardTo &&
    faults.length === 0 &&
    listenCommand({ apiUrl: API_URL, token: session.token, forwardTo, eventTypes });
  return (
    <Dialog title={t.destinations.listen} wide onClose={onClose}>
      <p class="muted">{setup.listenHelp}</p>
      <div class="pair">
        <Field label={setup.forwardTo} error={!forwardTo && setup.badForward}>
          <input inputMode="url" {...VERBATIM} {...bind(typedUrl, setTypedUrl)} />
        </Field>
        <Field label={t.form.event_types} error={inWords(faults)}>
          <input placeholder={t.endpoints.allEvents} {...VERBATIM} {...bind(typedTypes, setTypedTypes)} />
        </Field>
      </div>
      <LinkTokenWarning />
      {command && <Code label={t.webhook.command}>{command}</Code>}
      <small class="muted">{setup.listenNeeds}</small>
      <div class="row end">
        <Button onClick={onClose}>{t.common.close}</Button>
        {command && <CopyButton kind="primary" text={() => command} />}
      </div>
    </Dialog>
  );
}
