import { type Family, familyOf } from "./destination.ts";
import { t } from "./preferences.ts";
import type { Text } from "./text/en.ts";

function overlaid<Words>(words: Words, changes: object): Words {
  const entries = Object.entries(changes).map(([name, change]) => [
    name,
    change.constructor === Object ? overlaid(words[name as keyof Words], change) : change,
  ]);
  return { ...words, ...Object.fromEntries(entries) };
}

/** The portal's words speak of a server and its URL. These have the ones that differ for `family`. */
export const textOf = (family: Family): Text => (family === "http" ? t : overlaid(t, t.rewording[family]));

export const textFor = (endpoint?: { type: string }): Text => textOf(familyOf(endpoint?.type));
