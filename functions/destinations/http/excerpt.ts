import type { IncomingMessage } from "node:http";
import type { Transform } from "node:stream";
import { TextDecoder } from "node:util";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";

const EXCERPT_BYTES = 1024;

function decompressorFor(encoding: string | undefined): Transform | undefined {
  if (encoding === "br") return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (encoding === "gzip" || encoding === "deflate")
    return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  return undefined;
}

function decoderFor(contentType = ""): TextDecoder {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1]);
  } catch {
    return new TextDecoder();
  }
}

/** Cuts between characters. */
export function cutToBytes(text: string, maxBytes = EXCERPT_BYTES): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}

/** The start of a response's body: by default, what the attempt log keeps of a failure. It reads no more than it keeps. */
export class Excerpt {
  private readonly chunks: Buffer[] = [];
  private size = 0;

  /** `done` is called, perhaps more than once, when there is no more to wait for. */
  constructor(
    private readonly response: IncomingMessage,
    done: () => void,
    private readonly maxBytes = EXCERPT_BYTES,
  ) {
    const decompressor = decompressorFor(response.headers["content-encoding"]?.toLowerCase());
    const body = decompressor ? response.pipe(decompressor) : response;
    response.on("error", done);
    body.on("error", done).on("end", done);
    body.on("data", (chunk: Buffer) => {
      this.chunks.push(chunk);
      this.size += chunk.length;
      if (this.size <= maxBytes) return;
      decompressor?.destroy();
      done();
    });
  }

  /** Text can grow when it is decoded, so it is cut to size afterwards. */
  text(): string {
    const bytes = Buffer.concat(this.chunks).subarray(0, this.maxBytes + 3);
    const decoded = decoderFor(this.response.headers["content-type"]).decode(bytes);
    return cutToBytes(decoded, this.maxBytes);
  }
}
