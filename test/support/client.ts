import http from 'node:http';
import net from 'node:net';

const agent = new http.Agent({ keepAlive: true });
// A refusal can arrive while a large body is being sent. The reset that follows belongs to no request.
agent.createConnection = (options) => net.connect(options).on('error', () => {});

/**
 * A body is sent as JSON unless it is a string or bytes; `key` is the Idempotency-Key. No input
 * may cause a 500, so one fails whichever test met it.
 */
export function client(url, apiKey?) {
  const send =
    (method) =>
    (path, body?, { key, headers, signal = AbortSignal.timeout(60_000) } = {}) =>
      new Promise((resolve, reject) => {
        const isRaw = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
        const allHeaders = {
          ...(apiKey && { 'x-api-key': apiKey }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...(key !== undefined && { 'idempotency-key': key }),
          ...headers,
        };
        http
          .request(url, { path, method, agent, signal, headers: allHeaders })
          .on('response', (response) => readAnswer(response).then(resolve, reject))
          .on('error', reject)
          .end(isRaw ? body : JSON.stringify(body));
      });
  return {
    url,
    apiKey,
    get: send('GET'),
    post: send('POST'),
    put: send('PUT'),
    patch: send('PATCH'),
    delete: send('DELETE'),
  };
}

export class ServerError extends Error {}

async function readAnswer(response) {
  const text = Buffer.concat(await response.toArray()).toString();
  const { statusCode: status, headers } = response;
  if (status === 500) throw new ServerError(`500 from ${response.req.path}: ${text}`);
  const json = text && /json/.test(headers['content-type'] ?? '') ? JSON.parse(text) : undefined;
  return { status, headers, text, json, replayed: headers['idempotent-replayed'] === 'true' };
}
