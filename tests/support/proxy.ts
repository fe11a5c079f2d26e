import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { pipeline } from 'node:stream';

/** A reverse proxy on loopback, which can be made to answer as one does whose server is down. */
export async function proxyTo(port) {
  let errorPage;
  const server = createServer((incoming, outgoing) => {
    if (errorPage) return outgoing.writeHead(502).end(errorPage);
    const { method, url: path, headers } = incoming;
    const onward = request({ host: '127.0.0.1', port, method, path, headers, agent: false }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, outgoing, () => undefined);
    });
    pipeline(incoming, onward, () => undefined);
    onward.on('error', () => outgoing.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://localhost:${server.address().port}`,
    goDown(page = '<h1>502 Bad Gateway</h1>') {
      errorPage = page;
      server.closeAllConnections();
    },
    comeBack() {
      errorPage = undefined;
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
