import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/**
 * The network between the functions and one peer. When a peer closes a connection, a frozen function does not
 * hear of it: it finds out by writing, and being reset.
 */
export async function startLink(peerUrl) {
  const open = new Map();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(new URL(peerUrl).port), host: "127.0.0.1", noDelay: true });
    open.set(near, far);
    near.on("error", () => {}).on("close", () => open.delete(near) && far.destroy());
    far.on("error", () => {}).on("data", (bytes) => near.write(bytes));
    near.on("data", (bytes) => {
      if (far.writable) return far.write(bytes);
      link.resets++;
      near.resetAndDestroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const near of open.keys()) near.destroy();
  });
  const link = {
    url: `http://127.0.0.1:${server.address().port}`,
    /** How often a function has written to a connection that its peer had closed. */
    resets: 0,
    closeIdle() {
      for (const far of open.values()) far.destroy();
    },
  };
  return link;
}
