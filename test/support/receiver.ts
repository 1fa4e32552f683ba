import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { reservePort } from './ports.ts';

/** A loopback server that keeps what it is sent. `handle` gets the request, the response and the count so far. */
export async function startReceiver(handle = (_request, response) => response.end()) {
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { headers: incoming.headers, url: incoming.url, body };
    await handle(request, response, requests.push(request));
  });
  const port = await reservePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    requests,
    port,
    url: `http://127.0.0.1:${port}`,
    close: () => server.close().closeAllConnections(),
  };
}
