import { type Answer, get } from "../api.ts";
import { useResource } from "../hooks.ts";

let asked: Promise<boolean> | undefined;
let known = false;

async function ask(): Promise<boolean> {
  try {
    known = (await get<Answer<"EventTypeList">>("/v1/event-types", { page_size: "1" })).data.length > 0;
    return known;
  } catch (error) {
    asked = undefined;
    throw error;
  }
}

function askOnce(): Promise<boolean> {
  asked ??= ask();
  return asked;
}

/** Whether the platform has listed any event type. It is asked once for each load of the page. */
export function useHasCatalogue(): boolean {
  return useResource("catalogue", askOnce).data ?? known;
}
