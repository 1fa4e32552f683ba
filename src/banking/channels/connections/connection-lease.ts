import { newId } from '../../../platform/database/ids.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { IS_ON_HOLD, isOnHold } from '../../../platform/hold/hold.js';
import { AFTER_NOW } from '../../../platform/jobs/clock-watch.js';
import {
  type Outgoing,
  noteFailureOnDueFiles,
  secondsUntilFileIsDue,
} from '../../files/sending/outgoing-files.js';
import { type ConnectionKey, scheduleSync } from '../../files/sending/send-job.js';
import type { Connection, ConnectionSettings } from './connection.entity.js';

export const MAX_DAYS_AHEAD = 365;
const LOOK_AGAIN_ON_HOLD_SECONDS = 2;

/** The right to be the one worker at a connection's server. No file's safety rests on it. */
export interface Lease extends Outgoing, ConnectionSettings {
  leaseId: string;
  /** A worker that has died or frozen loses the connection this soon. */
  leaseSeconds: number;
  secondsUntilPoll: number;
}

interface Locked extends Pick<Connection, 'settings' | 'leaseId' | 'failures'> {
  secondsBusy: number;
  secondsUntilPoll: number;
}

const IS_IT = 'tenant_id = $1 AND name = $2';
const IS_LEASED = `${IS_IT} AND visit_id = $3`;
const inSeconds = (parameter: string): string => `now() + make_interval(secs => ${parameter})`;

const LOCK = statement<Locked>(`
  SELECT settings, visit_id AS "leaseId", failures,
         extract(epoch FROM busy_until - clock_timestamp())::float8 AS "secondsBusy",
         extract(epoch FROM next_poll_at - clock_timestamp())::float8 AS "secondsUntilPoll"
  FROM bank_connections WHERE ${IS_IT} FOR NO KEY UPDATE`);

const TAKE = statement(`
  UPDATE bank_connections SET visit_id = $3, busy_until = ${inSeconds('$4')} WHERE ${IS_IT}`);

const RENEW = statement(`
  UPDATE bank_connections SET busy_until = ${inSeconds('$4')}
  WHERE ${IS_LEASED} AND NOT ${IS_ON_HOLD} RETURNING name`);

const RELEASE = statement(`
  UPDATE bank_connections SET visit_id = NULL, busy_until = now(), failures = 0 WHERE ${IS_IT}`);

// The next sync polls, as only that clears the error.
const RELEASE_FAILED = statement(`
  UPDATE bank_connections SET visit_id = NULL, busy_until = ${inSeconds('$3')},
    next_poll_at = now(), failures = failures + 1, last_error = $4
  WHERE ${IS_IT}`);

const NOTE_POLL = statement(`
  UPDATE bank_connections SET next_poll_at = ${inSeconds('$4')}, last_error = $5,
    last_polled_at = CASE WHEN $5::text IS NULL THEN now() ELSE last_polled_at END
  WHERE ${IS_LEASED}`);

const LONGEST_WAIT = `CASE WHEN $1 THEN 0 ELSE greatest($2::float8, (settings ->> 'pollSeconds')::int) END`;
const SHORTEN_WAITS = statement(`
  UPDATE bank_connections SET next_poll_at = now(),
    busy_until = least(busy_until, ${inSeconds('CASE WHEN visit_id IS NULL THEN 0 ELSE $2::float8 END')})
  WHERE greatest(busy_until, next_poll_at) > ${AFTER_NOW} + make_interval(secs => ${LONGEST_WAIT})`);

/** For the `ClockWatch`. A sync that is under way keeps its lease. */
export function shortenConnectionWaits(
  tx: Transaction,
  wasSetBack: boolean,
  leaseSeconds: number,
): void {
  tx.send(SHORTEN_WAITS, [wasSetBack, leaseSeconds]);
}

/**
 * Takes the connection if it is free and has work. Either way it leaves the connection's own job
 * waiting for when there may be more to do, which is also how a dead worker's sync is taken over.
 */
export async function takeLease(
  tx: Transaction,
  key: ConnectionKey,
  leaseSeconds: number,
): Promise<Lease | undefined> {
  const { tenantId, name } = key;
  const [locked] = await tx.query(LOCK, [tenantId, name]);
  if (!locked) {
    // An execution can commit just after the removal of the connection that it chose.
    const failure = `The connection "${name}" has been removed. Release the file by hand, or cancel it.`;
    await noteFailureOnDueFiles(tx, { ...key, daysAhead: MAX_DAYS_AHEAD }, failure);
    return undefined;
  }
  if (await isOnHold(tx)) {
    scheduleSync(tx, key, LOOK_AGAIN_ON_HOLD_SECONDS);
    return undefined;
  }
  const { settings, secondsBusy, secondsUntilPoll } = locked;
  const lease = { ...settings, tenantId, name, leaseId: newId(), leaseSeconds, secondsUntilPoll };
  const waitSeconds = secondsBusy > 0 ? secondsBusy : await secondsUntilWork(tx, lease, locked);
  scheduleSync(tx, key, waitSeconds > 0 ? waitSeconds : leaseSeconds);
  if (waitSeconds > 0) return undefined;
  tx.send(TAKE, [...heldBy(lease), leaseSeconds]);
  return lease;
}

/** False once another worker has the connection, it has been removed, or a hold has begun. */
export async function renewLease(db: Queryable, lease: Lease): Promise<boolean> {
  return (await db.query(RENEW, [...heldBy(lease), lease.leaseSeconds])).length > 0;
}

/** After a failure not even a new file starts a sync for a while, since banks lock busy logins out. */
export async function endLease(tx: Transaction, lease: Lease, failure?: string): Promise<void> {
  const { tenantId, name } = lease;
  // Locked before files are looked for, so that this sees every file whose job found it busy.
  const [locked] = await tx.query(LOCK, [tenantId, name]);
  if (locked?.leaseId !== lease.leaseId) return;
  if (failure === undefined) {
    tx.send(RELEASE, [tenantId, name]);
    return scheduleSync(tx, lease, await secondsUntilWork(tx, lease, locked));
  }
  const pauseSeconds = Math.min(2 ** locked.failures, locked.settings.pollSeconds);
  tx.send(RELEASE_FAILED, [tenantId, name, pauseSeconds, failure]);
  await noteFailureOnDueFiles(tx, lease, failure);
  scheduleSync(tx, lease, pauseSeconds);
}

export function notePoll(
  tx: Transaction,
  lease: Lease,
  secondsUntilNext: number,
  failure?: string,
): void {
  tx.send(NOTE_POLL, [...heldBy(lease), secondsUntilNext, failure ?? null]);
}

async function secondsUntilWork(tx: Transaction, lease: Lease, locked: Locked): Promise<number> {
  if (locked.secondsUntilPoll <= 0) return 0;
  return Math.max(Math.min(locked.secondsUntilPoll, await secondsUntilFileIsDue(tx, lease)), 0);
}

function heldBy({ tenantId, name, leaseId }: Lease): string[] {
  return [tenantId, name, leaseId];
}
