import type { Context } from 'koa';

/** Proxies drop a connection that has been silent for a minute. */
const HEARTBEAT_MS = 25_000;

/** Answers with server-sent events. `subscribe` gives back a function that stops them. */
export function streamEvents<Event>(
  context: Context,
  subscribe: (tell: (event: Event) => void, close: () => void) => () => unknown,
): void {
  const { res: response } = context;
  context.respond = false;
  response.writeHead(200, {
    'Content-Type': 'text/event-stream',
    'Cache-Control': 'no-store',
    'X-Accel-Buffering': 'no',
  });
  response.flushHeaders();
  function write(text: string): void {
    if (!response.writableEnded) response.write(`${text}\n\n`);
  }
  const heartbeat = setInterval(() => write(':'), HEARTBEAT_MS);
  const stop = subscribe(
    (event) => write(`data: ${JSON.stringify(event)}`),
    () => response.end(),
  );
  response.once('close', () => {
    clearInterval(heartbeat);
    stop();
  });
}
