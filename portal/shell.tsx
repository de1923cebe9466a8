import type { ComponentChildren, VNode } from "preact";
import { branding } from "./branding.ts";
import { zoneName } from "./format.ts";
import { prefer, preferences, t } from "./preferences.ts";
import { Button } from "./ui/buttons.tsx";
import { Icon } from "./ui/icon.tsx";
import { Tabs } from "./ui/layout.tsx";
import { Time } from "./ui/time.tsx";

function Switches(): VNode {
  const { language, zone, theme } = preferences;
  const otherLanguage = language === "en" ? "pt-BR" : "en";
  const otherTheme = theme === "dark" ? "light" : "dark";
  return (
    <div class="switches">
      <Button
        kind="quiet"
        icon="clock"
        label={`${zoneName()}: ${zone === "utc" ? t.shell.showLocal : t.shell.showUtc}`}
        onClick={() => prefer("zone", zone === "utc" ? "local" : "utc")}
      >
        {zoneName()}
      </Button>
      <Button kind="quiet" icon="globe" onClick={() => prefer("language", otherLanguage)}>
        <span class="wide-only" lang={otherLanguage}>
          {t.shell.otherLanguage}
        </span>
      </Button>
      <Button
        kind="quiet"
        icon={theme === "dark" ? "sun" : "moon"}
        label={t.shell[otherTheme]}
        onClick={() => prefer("theme", otherTheme)}
      />
    </div>
  );
}

export interface Sections {
  tabs: [href: string, name: string][];
  current: string;
}

interface ShellProps {
  /** Shown under the platform's name. */
  account?: string | null;
  sections?: Sections;
  expiresAt?: string | null;
  children: ComponentChildren;
}

export function Shell({ account, sections, expiresAt, children }: ShellProps): VNode {
  return (
    <>
      <header class="top">
        <div class="top-bar">
          <button type="button" class="button skip" onClick={() => document.querySelector("h1")?.focus()}>
            {t.shell.skip}
          </button>
          <div class="brand">
            {branding.logo ? (
              <img src={branding.logo} alt="" />
            ) : (
              <span class="brand-mark">
                <Icon name="mark" />
              </span>
            )}
            <div class="brand-names">
              <strong>{branding.name || t.shell.product}</strong>
              {account && <small class="muted">{account}</small>}
            </div>
          </div>
          {sections && <Tabs label={t.shell.sections} {...sections} />}
          <Switches />
        </div>
      </header>
      <main>{children}</main>
      {expiresAt && (
        <footer class="muted">
          {t.shell.timesIn(zoneName())} {t.shell.expires} <Time at={expiresAt} detail="minute" />.
        </footer>
      )}
    </>
  );
}
