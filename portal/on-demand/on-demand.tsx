import type { VNode } from "preact";
import { t } from "../preferences.ts";
import { redraw } from "../redraw.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice, Skeleton } from "../ui/notices.tsx";

type Parts = typeof import("./parts.ts");

let parts: Parts | "loading" | "failed" | undefined;

async function load(): Promise<void> {
  parts = "loading";
  parts = await import("./parts.ts").catch(() => "failed" as const);
  redraw();
}

/** Draws with parts that are downloaded when they are first needed. */
export function OnDemand({ children }: { children(parts: Parts): VNode }): VNode {
  if (!parts) load();
  if (typeof parts === "object") return children(parts);
  if (parts !== "failed") return <Skeleton />;
  // A browser does not try a failed import again, and a new release has other scripts.
  const reload = <Button onClick={() => location.reload()}>{t.common.reload}</Button>;
  return (
    <div role="alert">
      <Notice tone="bad" action={reload}>
        {t.common.notLoaded}
      </Notice>
    </div>
  );
}
