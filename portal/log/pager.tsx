import type { VNode } from "preact";
import { formatNumber } from "../format.ts";
import { t } from "../preferences.ts";
import { currentPage, here } from "../router.ts";
import { tabStore } from "../storage.ts";
import { Icon } from "../ui/icon.tsx";
import type { Position, Rows } from "./rows.ts";

export const FIRST_PAGE = { page: null, cursor: null };

/**
 * The cursor of the page before each one seen, since a cursor leads only to older rows. Where it is not
 * known, as in a shared address, that page is asked for by number, and new webhooks may have shifted it.
 */
const newerCursors = tabStore<string>("newer");

export function currentPosition(): Position {
  const { page = "", cursor } = currentPage().query;
  return { page: /^[1-9]\d{0,8}$/.test(page) ? Number(page) : cursor ? 2 : 1, cursor };
}

export function Pager({ webhooks, total, nextCursor }: Rows): VNode {
  const { page, cursor } = currentPosition();
  const newer =
    page > 2 ? { page: String(page - 1), cursor: cursor && newerCursors.get(cursor) } : FIRST_PAGE;
  return (
    <div class="card-foot row">
      <span class="muted grow">
        {page > 1 && `${t.log.page(formatNumber(page))} · `}
        {t.log.shown(formatNumber(webhooks.length), total ? formatNumber(total) : undefined)}
      </span>
      <div class="row">
        {page > 1 && (
          <a class="button" href={here(newer)}>
            <Icon name="back" />
            {t.log.newer}
          </a>
        )}
        {nextCursor && (
          <a
            class="button"
            href={here({ page: String(page + 1), cursor: nextCursor })}
            onClick={() => newerCursors.set(nextCursor, cursor)}
          >
            {t.log.older}
            <Icon name="next" />
          </a>
        )}
      </div>
    </div>
  );
}
