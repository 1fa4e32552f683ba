import { Client } from 'pg';
import { Observable, retry } from 'rxjs';
import { CONNECT_TIMEOUT_MS } from './pool/connection-options.js';

const RECONNECT_PAUSE_MS = 250;
// A listener sends nothing, so by itself it would never notice that its server is gone or demoted.
const CHECK_INTERVAL_MS = 3000;
const IS_READ_ONLY = "SELECT WHERE current_setting('transaction_read_only')::boolean";

/** Emitted on each connection, since whatever was sent while there was none is lost. */
export const CONNECTED = Symbol('connected');

/** A channel's payloads, over one connection of its own, which is reopened for as long as it is subscribed to. */
export function notifications(
  connectionString: string,
  channel: string,
): Observable<string | typeof CONNECTED> {
  return new Observable<string | typeof CONNECTED>((subscriber) => {
    const client = new Client({
      connectionString,
      application_name: 'currencicombo-listener',
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: CHECK_INTERVAL_MS,
    });
    const fail = (error: unknown): void => subscriber.error(error);
    client.on('error', fail).on('notification', ({ payload = '' }) => subscriber.next(payload));
    client
      .connect()
      .then(() => client.query(`LISTEN ${channel}`))
      .then(() => subscriber.next(CONNECTED), fail);
    const checks = setInterval(() => void expectWritable(client).catch(fail), CHECK_INTERVAL_MS);
    return () => {
      clearInterval(checks);
      void client.end();
    };
  }).pipe(retry({ delay: RECONNECT_PAUSE_MS }));
}

async function expectWritable(client: Client): Promise<void> {
  const { rowCount } = await client.query(IS_READ_ONLY);
  if (rowCount) throw new Error('The database is read-only');
}
