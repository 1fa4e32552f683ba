import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { UTC, dayIn } from '../../../platform/days.js';
import { IS_ON_HOLD } from '../../../platform/hold/hold.js';
import { AFTER_NOW } from '../../../platform/jobs/clock-watch.js';
import { type Calendar, addWorkingDays } from '../../accounts/working-days.js';
import type { BankFile } from '../bank-file.entity.js';
import type { ConnectionKey } from './send-job.js';

/** A connection's files, of which only those at most `daysAhead` working days away are due. */
export interface Outgoing extends ConnectionKey {
  daysAhead: number;
}

export type DueFile = Pick<BankFile, 'id' | 'stoppedBy' | 'uploads' | 'uploadState'>;

const FILES_AT_A_TIME = 20;

export const IS_UNSENT = 'connection IS NOT NULL AND stopped_by IS NULL';

/** Nothing new is paid on hold, so every file that is unsent then was unsent when the hold began. */
export const IS_HELD = `(is_held OR (stopped_by IS NULL AND ${IS_ON_HOLD}))`;

// A clock that is set back does not make a due file wait, so a file that seems to come from the future goes by its own time.
const CLOCKS = statement<{
  id: string | null;
  timeZone: string | null;
  calendar: Calendar | null;
  at: Date;
}>(`
  SELECT DISTINCT b.id, b.time_zone AS "timeZone", b.calendar, greatest(now(), f.created_at) AS at
  FROM bank_files f LEFT JOIN bank_accounts b ON (b.tenant_id, b.id) = (f.tenant_id, f.bank_account_id)
  WHERE f.tenant_id = $1 AND f.connection = $2 AND f.stopped_by IS NULL AND f.status = 'queued'`);

const IS_DUE = `EXISTS (
  SELECT FROM json_to_recordset($3) AS clock ("bankAccountId" uuid, at timestamptz, "lastDay" date)
  WHERE "bankAccountId" IS NOT DISTINCT FROM bank_account_id AND execution_date <= "lastDay" AND at <= greatest(now(), created_at))`;

// Files to send, and stopped ones whose upload is still to be removed.
const NEEDS_THE_SERVER = `
  tenant_id = $1 AND connection = $2
  AND (status <> 'queued' OR ${IS_DUE})
  AND (stopped_by IS NULL OR upload_state IS NOT NULL)
  AND (stopped_by IS NOT NULL OR (upload_state IS DISTINCT FROM 'gone' AND NOT ${IS_HELD}))`;
const READY_AT = 'coalesce(greatest(retry_at, sending_until), now())';

// Those that have failed go last, so that they hold up no others.
const DUE = statement<DueFile>(`
  SELECT id, stopped_by AS "stoppedBy", uploads, upload_state AS "uploadState" FROM bank_files
  WHERE ${NEEDS_THE_SERVER} AND ${READY_AT} <= now()
  ORDER BY retry_at NULLS FIRST, id LIMIT ${FILES_AT_A_TIME}`);

const NEXT_DUE = statement<{ seconds: number | null }>(`
  SELECT extract(epoch FROM min(${READY_AT}) - now())::float8 AS seconds
  FROM bank_files WHERE ${NEEDS_THE_SERVER}`);

// It waits for no lock, and so cannot deadlock with those who lock files in order.
const NOTE_FAILURE = statement(`
  UPDATE bank_files SET last_error = $4 WHERE tenant_id = $1 AND id IN (
    SELECT id FROM bank_files
    WHERE ${NEEDS_THE_SERVER} AND stopped_by IS NULL AND last_error IS DISTINCT FROM $4
    FOR NO KEY UPDATE SKIP LOCKED)`);

const COUNT_UNSENT = statement<{ count: number }>(`
  SELECT count(*)::int FROM bank_files WHERE tenant_id = $1 AND connection = $2 AND ${IS_UNSENT}`);

// Each branch is the condition of an index. A file's pause is never longer than its connection's between polls.
const SHORTEN_WAITS = statement(`
  UPDATE bank_files f SET retry_at = NULL,
    sending_until = CASE WHEN sending_until IS NOT NULL THEN least(sending_until, now() + make_interval(secs => $2)) END
  WHERE ((connection IS NULL AND stopped_by IS NULL)
      OR (connection IS NOT NULL AND (stopped_by IS NULL OR upload_state IS NOT NULL)))
    AND (sending_until > ${AFTER_NOW} + make_interval(secs => $2)
      OR retry_at > ${AFTER_NOW} + make_interval(secs => CASE WHEN $1 THEN 0 ELSE (
        SELECT (settings ->> 'pollSeconds')::int FROM bank_connections WHERE (tenant_id, name) = (f.tenant_id, f.connection)) END))`);

/** For the `ClockWatch`. A send that is under way keeps its lease. */
export function shortenFileWaits(tx: Transaction, wasSetBack: boolean, leaseSeconds: number): void {
  tx.send(SHORTEN_WAITS, [wasSetBack, leaseSeconds]);
}

export function mayStillBeSent({ stoppedBy, uploadState }: BankFile): boolean {
  return stoppedBy === null && uploadState !== 'gone';
}

export async function dueFiles(db: Queryable, outgoing: Outgoing): Promise<DueFile[]> {
  return db.query(DUE, await valuesOf(db, outgoing));
}

/** Infinite if no file will need the server today. */
export async function secondsUntilFileIsDue(tx: Transaction, outgoing: Outgoing): Promise<number> {
  const [next] = await tx.query(NEXT_DUE, await valuesOf(tx, outgoing));
  return next?.seconds ?? Infinity;
}

/** Says on each due file why it could not even be tried. */
export async function noteFailureOnDueFiles(
  tx: Transaction,
  outgoing: Outgoing,
  failure: string,
): Promise<void> {
  tx.send(NOTE_FAILURE, [...(await valuesOf(tx, outgoing)), failure]);
}

/** Files whose delivery is neither confirmed nor called off. */
export async function countUnsentFiles(db: Queryable, key: ConnectionKey): Promise<number> {
  const [unsent] = await db.query(COUNT_UNSENT, [key.tenantId, key.name]);
  return unsent?.count ?? 0;
}

/** With the last execution date that is due, for each bank account that has files waiting. */
async function valuesOf(db: Queryable, { tenantId, name, daysAhead }: Outgoing): Promise<string[]> {
  const clocks = (await db.query(CLOCKS, [tenantId, name])).map(
    ({ id, timeZone, calendar, at }) => ({
      bankAccountId: id,
      at,
      lastDay: addWorkingDays(calendar ?? 'weekdays', dayIn(timeZone ?? UTC, at), daysAhead),
    }),
  );
  return [tenantId, name, JSON.stringify(clocks)];
}
