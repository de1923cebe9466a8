import type { VNode } from "preact";
import { t } from "../preferences.ts";
import type { Fault } from "./faults.ts";

const MAX_ITEM_LENGTH = 60;

export function inWords(faults: Fault[]): VNode[] | undefined {
  const sentences = faults.map(({ cause, item = "" }) => {
    const words = t.form.causes[cause];
    return typeof words === "string" ? words : words(item.slice(0, MAX_ITEM_LENGTH));
  });
  return faults.length > 0
    ? [...new Set(sentences)].map((text) => <span key={text}>{text} </span>)
    : undefined;
}
