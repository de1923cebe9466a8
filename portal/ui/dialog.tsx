import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { t } from "../preferences.ts";
import { Button } from "./buttons.tsx";
import { Problem } from "./notices.tsx";

interface DialogProps {
  title: string;
  /** Closing it now would stop nothing, and would hide a refusal. */
  busy?: boolean;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus, handles Escape and gives the focus back. */
export function Dialog({ title, busy, wide, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    const close = (): void => element?.close();
    element?.showModal();
    // It belongs to the page that opened it, which the back button leaves.
    addEventListener("popstate", close);
    return () => {
      removeEventListener("popstate", close);
      close();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class={wide ? "wide" : undefined}
      aria-labelledby={id}
      onCancel={(event) => busy && event.preventDefault()}
      onClose={onClose}
    >
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface ConfirmProps extends Omit<DialogProps, "children" | "busy"> {
  help: string;
  verb: string;
  danger?: boolean;
  /** Something in it has yet to be put right, and says so. */
  incomplete?: boolean;
  onIncomplete?(): void;
  work(): Promise<unknown>;
  children?: ComponentChildren;
}

/** Asks first, then does `work`. It stays open to show a refusal. */
export function Confirm({
  title,
  help,
  verb,
  danger,
  wide,
  incomplete,
  onIncomplete,
  work,
  onClose,
  children,
}: ConfirmProps): VNode {
  const action = useAction();
  function submit(event: Event): void {
    event.preventDefault();
    if (incomplete) onIncomplete?.();
    else action.run(() => work().then(onClose));
  }
  return (
    <Dialog title={title} wide={wide} busy={action.busy} onClose={onClose}>
      <form class="stack" noValidate onSubmit={submit}>
        <p class="muted">{help}</p>
        {children}
        {!incomplete && <Problem error={action.error} />}
        <div class="row end">
          {!action.busy && <Button onClick={onClose}>{t.common.cancel}</Button>}
          <Button submit kind={danger ? "danger" : "primary"} busy={action.busy}>
            {verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
