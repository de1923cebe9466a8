import { render } from "preact";
import { App } from "./app.tsx";
import { applyBrandColor } from "./branding.ts";
import { applyPreferences } from "./preferences.ts";
import { onRedraw, redraw } from "./redraw.ts";
import { addressNamesAnotherLink, startSession } from "./session.ts";

const root = document.body.appendChild(document.createElement("div"));

addEventListener("popstate", () => {
  if (!addressNamesAnotherLink()) return redraw();
  // A page serves one link, so nothing that it has loaded or begun can pass to another tenant.
  onRedraw(() => {});
  render(null, root);
  location.reload();
});

applyBrandColor();
applyPreferences();
await startSession();
onRedraw(() => render(<App />, root));
redraw();
