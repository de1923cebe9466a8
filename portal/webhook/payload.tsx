import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Webhook } from "../api.ts";
import { formatNumber } from "../format.ts";
import { t } from "../preferences.ts";
import { CopyButton, Segments } from "../ui/buttons.tsx";
import { Card, Code } from "../ui/layout.tsx";
import { Time } from "../ui/time.tsx";
import { prettyLines, tokensOf } from "./json-text.ts";
import type { Payload } from "./story.ts";

/** Colour takes an element for each token, so a larger payload goes without. */
const MAX_COLORED_BLOCKS = 3;
const BLOCK_LINES = 200;
const BLOCKS_PER_FRAME = 25;

function colored(json: string): ComponentChildren {
  return [...tokensOf(json)].map((token, index, tokens) => {
    if (!/^["\w-]/.test(token)) return token;
    const kind = tokens[index + 1] === ":" ? "name" : token.startsWith('"') ? "string" : "literal";
    return (
      <span key={index} class={`json-${kind}`}>
        {token}
      </span>
    );
  });
}

/** Fewer than `count` only at the end. */
function takeBlocks(lines: Iterator<string>, count: number): string[] {
  const blocks: string[][] = [];
  for (let index = 0; index < count * BLOCK_LINES; index++) {
    const { done, value } = lines.next();
    if (done) break;
    if (index % BLOCK_LINES === 0) blocks.push([]);
    blocks.at(-1)?.push(value);
  }
  return blocks.map((block) => block.join("\n"));
}

/** Formats a few thousand lines in each frame. The browser lays out only the blocks in view, and searches them all. */
export function Formatted({ json }: { json: string }): ComponentChildren {
  const [lines] = useState(() => prettyLines(json));
  const [blocks, setBlocks] = useState(() => takeBlocks(lines, MAX_COLORED_BLOCKS + 1));
  useEffect(() => {
    const more = takeBlocks(lines, BLOCKS_PER_FRAME);
    if (more.length > 0) setBlocks([...blocks, ...more]);
  }, [blocks]);
  return useMemo(
    () =>
      blocks.length <= MAX_COLORED_BLOCKS
        ? colored(blocks.join("\n"))
        : blocks.map((block, index) => (
            <span key={index} class="block">
              {block}
            </span>
          )),
    [blocks],
  );
}

export function NoPayload({ webhook: { erased_at } }: { webhook: Webhook }): VNode {
  return (
    <Card
      title={t.webhook.payload}
      aside={
        erased_at && (
          <small class="muted">
            {t.webhook.erased} · <Time at={erased_at} detail="minute" />
          </small>
        )
      }
    >
      <p class="card-body muted">{t.webhook.gone[erased_at ? "erased" : "expired"]}</p>
    </Card>
  );
}

export function PayloadCard({ text, isJson }: Payload): VNode {
  const [exact, setExact] = useState(false);
  const bytes = useMemo(() => new TextEncoder().encode(text).length, [text]);
  return (
    <Card
      title={t.webhook.payload}
      aside={
        <>
          <small class="muted grow wide-only">
            {bytes < 1024 ? `${formatNumber(bytes)} B` : `${formatNumber(bytes / 1024)} KiB`}
          </small>
          <div class="row">
            {isJson && (
              <Segments
                label={t.webhook.payload}
                value={exact}
                onChange={setExact}
                options={[
                  [false, t.webhook.formatted],
                  [true, t.webhook.exact],
                ]}
              />
            )}
            <CopyButton of={t.webhook.payload} text={() => text} />
          </div>
        </>
      }
    >
      <div class="card-body payload">
        <Code label={t.webhook.payload}>{exact || !isJson ? text : <Formatted json={text} />}</Code>
      </div>
    </Card>
  );
}
