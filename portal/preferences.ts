import { redraw } from "./redraw.ts";
import { recall, remember } from "./storage.ts";
import type { Text } from "./text/en.ts";

interface Preferences {
  language: "en" | "pt-BR";
  theme: "light" | "dark";
  zone: "local" | "utc";
}

type Wishes = Partial<Record<keyof Preferences, string | null>>;

/** Each is a script of its own, so a reader downloads only theirs. */
const WORDS: Record<Preferences["language"], () => Promise<Text>> = {
  en: async () => (await import("./text/en.ts")).EN,
  "pt-BR": async () => (await import("./text/pt-br.ts")).PT_BR,
};

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const wishes: Wishes = {};
let latest: Preferences;

export let preferences: Preferences;
/** The words of the language in use. It and `preferences` are undefined until the first have arrived. */
export let t: Text;

/** What was last asked for, by a link or a click, comes before what the browser says. A link's wish lasts for its tab. */
export async function applyPreferences(asked: Wishes = {}): Promise<void> {
  const wish = (name: keyof Preferences): string | undefined => {
    wishes[name] =
      asked[name] ?? wishes[name] ?? recall("sessionStorage", name) ?? recall("localStorage", name);
    if (asked[name]) remember("sessionStorage", name, asked[name]);
    return wishes[name]?.toLowerCase();
  };
  const language = wish("language") ?? navigator.languages.find((tag) => /^(en|pt)/.test(tag));
  const theme = wish("theme") ?? (systemIsDark.matches ? "dark" : "light");
  const wanted: Preferences = {
    language: language?.startsWith("pt") ? "pt-BR" : "en",
    theme: theme === "dark" ? "dark" : "light",
    zone: wish("zone") === "utc" ? "utc" : "local",
  };
  latest = wanted;
  document.documentElement.style.colorScheme = wanted.theme;
  const words = await WORDS[wanted.language]();
  if (wanted !== latest) return;
  preferences = wanted;
  t = words;
  document.documentElement.lang = wanted.language;
  redraw();
}

export function prefer<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void {
  remember("localStorage", name, value);
  // A release since this page was loaded has taken its scripts away.
  applyPreferences({ [name]: value }).catch(() => location.reload());
}

systemIsDark.addEventListener("change", () => applyPreferences());
