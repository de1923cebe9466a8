import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { request } from "../../api.ts";
import { parseTime, zoneName } from "../../format.ts";
import { t } from "../../preferences.ts";
import { Button } from "../../ui/buttons.tsx";
import { Confirm } from "../../ui/dialog.tsx";
import { Icon } from "../../ui/icon.tsx";
import { MomentField, momentAt, readMoment } from "../../ui/moment.tsx";
import { type Tenant, tenantPath } from "../api.ts";

export function PausedBadge({ tenant }: { tenant: Tenant }): VNode | null {
  if (!tenant.paused) return null;
  return (
    <span class="badge warn">
      <Icon name="pause" />
      Paused
    </span>
  );
}

interface DialogProps {
  tenantKey: string;
  onClose(): void;
}

function PauseDialog({ tenantKey, onClose }: DialogProps): VNode {
  const [typed, setTyped] = useState(momentAt(undefined, "end"));
  const until = readMoment(typed, "end");
  const isPast = !!until && parseTime(until) <= Date.now();
  const fault = until === undefined ? t.common.badMoment : isPast && "That time has passed.";
  return (
    <Confirm
      title={`Pause ${tenantKey}?`}
      help="All of its webhooks are held, and none is lost. Attempts that are under way finish. With no end, the pause lasts until someone resumes it."
      verb="Pause"
      incomplete={!!fault}
      work={() => request("PUT", tenantPath(tenantKey, "/pause"), { until: until || null })}
      onClose={onClose}
    >
      <MomentField
        label={`Until (optional, ${zoneName()})`}
        value={typed}
        error={fault}
        onChange={setTyped}
      />
    </Confirm>
  );
}

function ResumeDialog({ tenantKey, onClose }: DialogProps): VNode {
  return (
    <Confirm
      title={`Resume ${tenantKey}?`}
      help="What was held starts going out at once. If any of it must not be sent, cancel that first."
      verb="Resume"
      work={() => request("DELETE", tenantPath(tenantKey, "/pause"))}
      onClose={onClose}
    />
  );
}

/** The dialog stays the one that was opened, whatever a colleague does meanwhile. */
export function PauseButton({ tenant: { tenant_key, paused } }: { tenant: Tenant }): VNode {
  const [asking, setAsking] = useState<"pause" | "resume" | undefined>(undefined);
  const dialog = { tenantKey: tenant_key, onClose: () => setAsking(undefined) };
  return (
    <>
      <Button icon={paused ? "send" : "pause"} onClick={() => setAsking(paused ? "resume" : "pause")}>
        {paused ? "Resume…" : "Pause…"}
      </Button>
      {asking === "pause" && <PauseDialog {...dialog} />}
      {asking === "resume" && <ResumeDialog {...dialog} />}
    </>
  );
}
