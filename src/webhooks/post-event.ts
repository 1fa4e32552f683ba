import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { Webhook as Signer } from 'standardwebhooks';
import type { EventView } from '../events/event.view.js';
import { Settings } from '../platform/config/settings.js';
import { httpClient } from '../platform/http/http-client.js';
import { stillSigning } from './secrets.js';
import type { Webhook } from './webhook.entity.js';

const ANSWER_LEASES = 1.5;
// An idle connection is dropped before most servers would drop it, which could fail a delivery.
const KEEP_ALIVE = { keepAlive: true, timeout: 1000 };

const ANY_ADDRESS = {
  httpAgent: new http.Agent(KEEP_ALIVE),
  httpsAgent: new https.Agent(KEEP_ALIVE),
};
// These check the address that is really connected to, so a name cannot be re-pointed past them.
const PUBLIC_ONLY = {
  httpAgent: new RequestFilteringHttpAgent(KEEP_ALIVE),
  httpsAgent: new RequestFilteringHttpsAgent(KEEP_ALIVE),
};

export interface Attempt {
  statusCode: number | null;
  /** Null after a 2xx. */
  error: string | null;
  retryAfter?: string;
}

/** One attempt, signed as Standard Webhooks prescribes. It follows no redirect. */
export async function postEvent(
  webhook: Pick<Webhook, 'url' | 'secret' | 'oldSecrets'>,
  event: EventView,
  { webhookAllowPrivate, leaseMs }: Settings,
): Promise<Attempt> {
  const [body, now] = [JSON.stringify(event), new Date()];
  const secrets = [webhook.secret, ...stillSigning(webhook, now).map(({ secret }) => secret)];
  const signal = AbortSignal.timeout(ANSWER_LEASES * leaseMs);
  try {
    const { status, data } = await httpClient.post<IncomingMessage>(
      webhook.url,
      Buffer.from(body),
      {
        ...(webhookAllowPrivate ? ANY_ADDRESS : PUBLIC_ONLY),
        headers: {
          'Content-Type': 'application/json',
          'User-Agent': 'CurrenciCombo',
          'webhook-id': event.eventId,
          'webhook-timestamp': Math.floor(now.getTime() / 1000),
          'webhook-signature': secrets
            .map((secret) => new Signer(secret).sign(event.eventId, now, body))
            .join(' '),
        },
        signal,
        responseType: 'stream',
        decompress: false,
      },
    );
    // A body could be endless, so the connection is kept only if all of it has come already.
    data.resume();
    await nextTurn();
    if (!data.complete) data.destroy();
    const error = status >= 200 && status < 300 ? null : `HTTP ${status}`;
    return { statusCode: status, error, retryAfter: data.headers['retry-after'] };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return {
      statusCode: null,
      error: signal.aborted ? 'No answer in time' : message || String(code),
    };
  }
}
