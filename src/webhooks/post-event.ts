import type { Readable } from 'node:stream';
import axios from 'axios';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { Webhook as Signer } from 'standardwebhooks';
import type { EventView } from '../events/event.view.js';
import type { Delivery } from './delivery.entity.js';
import type { Webhook } from './webhook.entity.js';

const TIMEOUT_MS = 10_000;

// These check the address that is really connected to, so a name cannot be re-pointed past them.
const PUBLIC_ONLY = {
  httpAgent: new RequestFilteringHttpAgent(),
  httpsAgent: new RequestFilteringHttpsAgent(),
};

export type AttemptResult = Pick<Delivery, 'lastStatusCode' | 'lastError'>;

/** One attempt, signed as Standard Webhooks prescribes. `lastError` is null after a 2xx. */
export async function postEvent(
  webhook: Webhook,
  event: EventView,
  allowPrivate: boolean,
): Promise<AttemptResult> {
  const [body, now, signal] = [JSON.stringify(event), new Date(), AbortSignal.timeout(TIMEOUT_MS)];
  try {
    const { status, data } = await axios.post<Readable>(webhook.url, Buffer.from(body), {
      headers: {
        'Content-Type': 'application/json',
        'User-Agent': 'CurrenciCombo',
        'webhook-id': event.eventId,
        'webhook-timestamp': Math.floor(now.getTime() / 1000),
        'webhook-signature': new Signer(webhook.secret).sign(event.eventId, now, body),
      },
      ...(allowPrivate ? {} : PUBLIC_ONLY),
      signal,
      responseType: 'stream',
      decompress: false,
      maxRedirects: 0,
      proxy: false,
      validateStatus: null,
    });
    // Only the status matters, and a body could be endless.
    data.destroy();
    return {
      lastStatusCode: status,
      lastError: status >= 200 && status < 300 ? null : `HTTP ${status}`,
    };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return {
      lastStatusCode: null,
      lastError: signal.aborted ? 'No answer in time' : message || String(code),
    };
  }
}
