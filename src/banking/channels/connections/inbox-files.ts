import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { ConnectionKey } from '../../files/sending/send-job.js';
import type { InboxFile } from './inbox-file.entity.js';

export type Reading = Pick<InboxFile, 'name' | 'version' | 'keysVersion' | 'error'>;

const READINGS = statement<Reading>(`
  SELECT name, version, keys_version AS "keysVersion", error FROM inbox_files
  WHERE tenant_id = $1 AND connection = $2 ORDER BY read_at`);

const NOTE = statement(`
  INSERT INTO inbox_files (tenant_id, connection, name, version, keys_version, error, read_at)
  VALUES ($1, $2, $3, $4, $5, $6, now())
  ON CONFLICT (tenant_id, connection, name)
  DO UPDATE SET version = $4, keys_version = $5, error = $6, read_at = now()`);

const FORGET = statement(
  'DELETE FROM inbox_files WHERE tenant_id = $1 AND connection = $2 AND name = ANY ($3)',
);

/** The one that was read longest ago comes first. */
export function readingsOf(db: Queryable, { tenantId, name }: ConnectionKey): Promise<Reading[]> {
  return db.query(READINGS, [tenantId, name]);
}

export function noteReading(tx: Transaction, connection: ConnectionKey, reading: Reading): void {
  const { name, version, keysVersion, error } = reading;
  tx.send(NOTE, [connection.tenantId, connection.name, name, version, keysVersion, error]);
}

export function forgetReadings(tx: Transaction, connection: ConnectionKey, names: string[]): void {
  tx.send(FORGET, [connection.tenantId, connection.name, names]);
}
