import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import type { ConnectionKey } from '../../files/sending/send-job.js';
import { type InboxFile, ON_SERVER } from './inbox-file.entity.js';

export type InboxKey = Pick<InboxFile, 'name' | 'goneId'>;
export type Reading = InboxKey &
  Pick<InboxFile, 'version' | 'keysVersion' | 'error'> & { isKept: boolean };

const OF_CONNECTION = 'tenant_id = $1 AND connection = $2';
const ONE = `${OF_CONNECTION} AND name = $3 AND gone_id = $4`;
const KEY = '(tenant_id, connection, name, gone_id)';

const READINGS = statement<Reading>(`
  SELECT name, gone_id AS "goneId", version, keys_version AS "keysVersion", error, bytes IS NOT NULL AS "isKept"
  FROM inbox_files WHERE ${OF_CONNECTION} ORDER BY read_at`);

// A file that comes again, whole or completed, takes the place of the copy that was kept.
const KEEP = statement(`
  WITH replaced AS (
    DELETE FROM inbox_files WHERE ${OF_CONNECTION} AND name = $3 AND gone_id <> '${ON_SERVER}'
      AND bytes = substring($5::bytea FOR length(bytes)))
  INSERT INTO inbox_files (tenant_id, connection, name, version, bytes, read_at) VALUES ($1, $2, $3, $4, $5, now())
  ON CONFLICT ${KEY} DO UPDATE SET version = $4, bytes = $5, keys_version = NULL, read_at = now()`);

const NOTE_NOT_FETCHED = statement(`
  INSERT INTO inbox_files (tenant_id, connection, name, version, error, read_at) VALUES ($1, $2, $3, $4, $5, now())
  ON CONFLICT ${KEY} DO UPDATE SET version = $4, error = $5, read_at = now()`);

const NOTE_READ = statement(`
  UPDATE inbox_files SET keys_version = $5, error = $6, bytes = CASE WHEN $6::text IS NOT NULL THEN bytes END, read_at = now()
  WHERE ${ONE} AND sha256(bytes) = $7`);

const BYTES = statement<Pick<InboxFile, 'bytes'>>(`SELECT bytes FROM inbox_files WHERE ${ONE}`);

const LATEST_BYTES = statement<Pick<InboxFile, 'bytes'>>(`
  SELECT bytes FROM inbox_files WHERE ${OF_CONNECTION} AND name = $3 AND bytes IS NOT NULL ORDER BY read_at DESC LIMIT 1`);

const NOTE_GONE = statement(`
  UPDATE inbox_files SET gone_id = gen_random_uuid()
  WHERE ${OF_CONNECTION} AND name = ANY ($3) AND gone_id = '${ON_SERVER}'`);

// One that was never fetched may only have been renamed, so it does not stay on the list.
const DROP_DONE = statement(`
  DELETE FROM inbox_files WHERE ${OF_CONNECTION} AND name = ANY ($3) AND gone_id <> '${ON_SERVER}'
    AND bytes IS NULL AND (error IS NULL OR version IS NULL)`);

const FORGET = statement<object>(`
  UPDATE inbox_files SET error = NULL, bytes = NULL WHERE ${OF_CONNECTION} AND name = $3 AND error IS NOT NULL RETURNING name`);

const ONLY_COPIES = statement<{ count: number }>(`
  SELECT count(*)::int FROM inbox_files WHERE ${OF_CONNECTION} AND gone_id <> '${ON_SERVER}' AND bytes IS NOT NULL`);

const valuesOf = ({ tenantId, name }: ConnectionKey): [string, string] => [tenantId, name];

/** The one that was read longest ago comes first. */
export function readingsOf(db: Queryable, connection: ConnectionKey): Promise<Reading[]> {
  return db.query(READINGS, valuesOf(connection));
}

export function keepDownload(
  tx: Transaction,
  connection: ConnectionKey,
  name: string,
  version: string,
  bytes: Buffer,
): void {
  tx.send(KEEP, [...valuesOf(connection), name, version, bytes]);
}

export function noteNotFetched(
  tx: Transaction,
  connection: ConnectionKey,
  { name, version, error }: Pick<Reading, 'name' | 'version' | 'error'>,
): void {
  tx.send(NOTE_NOT_FETCHED, [...valuesOf(connection), name, version, error]);
}

/**
 * With no error, its bytes are no longer kept. Nothing is noted unless these are still the kept bytes,
 * since a worker that has lost its lease may finish after the next one.
 */
export function noteRead(
  tx: Transaction,
  connection: ConnectionKey,
  reading: Omit<Reading, 'version' | 'isKept'> & { sha256: Buffer },
): void {
  const { name, goneId, keysVersion, error, sha256 } = reading;
  tx.send(NOTE_READ, [...valuesOf(connection), name, goneId, keysVersion, error, sha256]);
  if (goneId !== ON_SERVER) tx.send(DROP_DONE, [...valuesOf(connection), [name]]);
}

/** The server has lost these. Those that could not be read stay listed. */
export function noteGone(tx: Transaction, connection: ConnectionKey, names: string[]): void {
  for (const sql of [NOTE_GONE, DROP_DONE]) tx.send(sql, [...valuesOf(connection), names]);
}

export async function keptBytes(
  db: Queryable,
  connection: ConnectionKey,
  { name, goneId }: InboxKey,
): Promise<Buffer | undefined> {
  return (await db.query(BYTES, [...valuesOf(connection), name, goneId]))[0]?.bytes ?? undefined;
}

export async function latestKeptBytes(
  db: Queryable,
  connection: ConnectionKey,
  name: string,
): Promise<Buffer | undefined> {
  return (await db.query(LATEST_BYTES, [...valuesOf(connection), name]))[0]?.bytes ?? undefined;
}

/** Takes an unreadable file off the list for good, unless it changes on the server. False if it is not listed. */
export async function forgetUnreadable(
  tx: Transaction,
  connection: ConnectionKey,
  name: string,
): Promise<boolean> {
  const forgotten = await tx.query(FORGET, [...valuesOf(connection), name]);
  tx.send(DROP_DONE, [...valuesOf(connection), [name]]);
  return forgotten.length > 0;
}

/** Files that were not applied, and that the server has lost. */
export async function countOnlyCopies(db: Queryable, connection: ConnectionKey): Promise<number> {
  return (await db.query(ONLY_COPIES, valuesOf(connection)))[0]?.count ?? 0;
}
