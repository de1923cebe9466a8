import { formatNumber } from "../format.ts";
import { EN } from "../text/en.ts";

const NEW_LINK = "Make a new link with “reknock console”, or ask whoever gave you this one.";

/** The portal's parts speak to a tenant. Where that would mislead the platform's staff, they get other words. */
export function reword(): void {
  Object.assign(EN.shell, {
    noLink: "Open the console from your link",
    noLinkHelp: `This address does not sign you in by itself. ${NEW_LINK}`,
    expiredHelp: `Whatever it started goes on. ${NEW_LINK}`,
    revokedHelp: NEW_LINK,
    invalidHelp: `It may be old, or part of it may have been lost in copying. ${NEW_LINK}`,
    notFoundHelp: "It may have been deleted, or be older than the history that is kept.",
    home: "Go to the overview",
  } satisfies Partial<typeof EN.shell>);
  // "Cancel" is one of the console's actions.
  EN.common.cancel = "Go back";
  Object.assign(EN.outstanding, {
    paused: "Deliveries are paused",
    pausedHelp: "Events are held, and go out by themselves afterwards. The tenant cannot end the pause.",
  } satisfies Partial<typeof EN.outstanding>);
}

export const counted = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
