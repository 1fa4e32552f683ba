import type { Event } from '../events/event.entity.js';
import { SYSTEM_ACTOR } from '../history/actor.js';
import { recordHistory } from '../history/history-log.js';
import { Settings } from '../platform/config/settings.js';
import { lockByName } from '../platform/database/named-lock.js';
import { type Queryable, prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { IS_ON_HOLD } from '../platform/hold/hold.js';
import { AFTER_NOW, LONGEST_SLEEP_SECONDS } from '../platform/jobs/clock-watch.js';
import { enqueue } from '../platform/jobs/enqueue.js';
import type { Delivery } from './delivery.entity.js';
import { LONGEST_RETRY_SECONDS, type Outcome, RETRY_FOR_SECONDS } from './retry-policy.js';
import type { Webhook } from './webhook.entity.js';

export const START_TURNS = 'start_webhook_turns';
// Outlasts any turn, so that only a dead or frozen worker's lease runs out.
const TURN_LEASES = 2.5;
const DELIVERIES_PER_TURN = 100;
// Keeps a worker with no room for more turns from asking again without a pause.
const SHORTEST_WAIT_SECONDS = 0.1;

/** One worker's sole right to send to a webhook, until `busyUntil`, which also tells turns apart. */
export type Turn = Pick<
  Webhook,
  'tenantId' | 'id' | 'url' | 'secret' | 'oldSecrets' | 'personId'
> & {
  busyUntil: Date;
};
export type DueDelivery = Event &
  Pick<Delivery, 'attempts'> & { queuedAt: Date; isResent: boolean };

// The function is defined, and explained, in the migration 016_webhook_turns.
const QUEUE = prepared(`SELECT queue_webhook_deliveries($1, $2, '${START_TURNS}')`);

const WAITING = `
  SELECT tenant_id, id, next_attempt_at, greatest(busy_until, next_attempt_at) AS due_at
  FROM webhooks w, LATERAL (
    SELECT next_attempt_at FROM webhook_deliveries WHERE webhook_id = w.id AND status = 'pending'
    ORDER BY next_attempt_at LIMIT 1) AS first
  WHERE NOT disabled AND NOT ${IS_ON_HOLD}`;

// If there is not room for all, every tenant gets one turn before any gets two.
const LEASE = statement<Turn>(`
  UPDATE webhooks
  SET busy_until = date_trunc('milliseconds', clock_timestamp()) + make_interval(secs => $2)
  WHERE (tenant_id, id) IN (
    SELECT tenant_id, id FROM (${WAITING}) AS waiting WHERE due_at <= statement_timestamp()
    ORDER BY row_number() OVER (PARTITION BY tenant_id ORDER BY due_at), due_at LIMIT $1)
  RETURNING tenant_id AS "tenantId", id, url, secret, old_secrets AS "oldSecrets", person_id AS "personId", busy_until AS "busyUntil"`);

const NEXT_DUE = statement<{ seconds: number }>(`
  SELECT extract(epoch FROM due_at - now())::float8 AS seconds FROM (${WAITING}) AS waiting
  ORDER BY due_at LIMIT 1`);

const OLDEST_DUE = statement<{ seconds: number }>(`
  SELECT greatest(0, extract(epoch FROM now() - min(next_attempt_at)))::float8 AS seconds
  FROM (${WAITING}) AS waiting`);

const dueWith = (attempts: string): string => `(
  SELECT id, attempts, coalesce(resent_at, created_at) AS queued_at, resent_at, next_attempt_at FROM webhook_deliveries
  WHERE webhook_id = $1 AND status = 'pending' AND ${attempts} AND next_attempt_at <= now()
  ORDER BY next_attempt_at, id LIMIT ${DELIVERIES_PER_TURN})`;

// A first retry is promised within 5 s, so it does not wait behind a backlog.
const DUE = prepared<DueDelivery>(`
  SELECT e.id, e.type, e.data, e.created_at AS "createdAt", d.attempts, d.queued_at AS "queuedAt",
    d.resent_at IS NOT NULL AS "isResent"
  FROM (${dueWith('attempts = 1')} UNION ${dueWith('true')}) AS d JOIN events e ON e.id = d.id
  ORDER BY d.attempts <> 1, d.next_attempt_at, d.id LIMIT ${DELIVERIES_PER_TURN}`);

// An attempt that began before a resend was asked for is not that resend.
const RECORD = prepared(`
  UPDATE webhook_deliveries d
  SET status = o.status, attempts = o.attempts, last_status_code = o."statusCode",
      last_error = o.error, last_attempt_at = o."attemptedAt",
      next_attempt_at = now() + make_interval(secs => o."retrySeconds")
  FROM json_to_recordset($2) AS o (id uuid, status text, attempts integer, "statusCode" integer,
                                   error text, "attemptedAt" timestamptz, "retrySeconds" float8, "queuedAt" timestamptz)
  WHERE (d.webhook_id, d.id) = ($1, o.id) AND d.status <> 'delivered' AND coalesce(d.resent_at = o."queuedAt", true)`);

const RESEND = statement(`
  UPDATE webhook_deliveries SET status = 'pending', next_attempt_at = now(),
    resent_at = greatest(date_trunc('milliseconds', now()), date_trunc('milliseconds', coalesce(resent_at, created_at)) + interval '1 millisecond')
  WHERE (webhook_id, id) = ($1, $2)`);

const RELEASE = prepared<{ id: string }>(`
  UPDATE webhooks SET busy_until = now() + make_interval(secs => $4), disabled = $5
  WHERE tenant_id = $1 AND id = $2 AND busy_until = $3 RETURNING id`);

const SHORTEN_RESTS = statement(`
  UPDATE webhooks SET busy_until = now() + make_interval(secs => $2)
  WHERE busy_until > ${AFTER_NOW} + make_interval(secs => CASE WHEN $1 THEN $2::float8 ELSE ${RETRY_FOR_SECONDS} END)`);

const SHORTEN_RETRIES = statement(`
  UPDATE webhook_deliveries SET next_attempt_at = now() WHERE (webhook_id, id) IN (
    SELECT w.id, d.id FROM webhooks w, LATERAL (
      SELECT id FROM webhook_deliveries WHERE webhook_id = w.id AND status = 'pending'
        AND next_attempt_at > ${AFTER_NOW} + make_interval(secs => CASE WHEN $1 THEN 0 ELSE ${LONGEST_RETRY_SECONDS} END)
      OFFSET 0) AS d)`);

/** For the `ClockWatch`. A turn that is under way keeps its lease. */
export function shortenDeliveryWaits(
  tx: Transaction,
  wasSetBack: boolean,
  { leaseMs }: Settings,
): void {
  tx.send(SHORTEN_RESTS, [wasSetBack, (TURN_LEASES * leaseMs) / 1000]);
  tx.send(SHORTEN_RETRIES, [wasSetBack]);
}

export function queueDeliveries(
  tx: Transaction,
  tenantId: string,
  events: Pick<Event, 'id' | 'type'>[],
): void {
  tx.send(QUEUE, [tenantId, JSON.stringify(events, ['id', 'type'])]);
}

/** Leases the webhooks that are due, and leaves a job for the next to fall due or lose its worker. */
export async function leaseTurns(
  tx: Transaction,
  room: number,
  { leaseMs }: Settings,
): Promise<Turn[]> {
  lockByName(tx, START_TURNS);
  const [turns, [next]] = await Promise.all([
    tx.query(LEASE, [room, (TURN_LEASES * leaseMs) / 1000]),
    tx.query(NEXT_DUE),
  ]);
  if (next) {
    const delaySeconds = Math.min(
      Math.max(next.seconds, SHORTEST_WAIT_SECONDS),
      LONGEST_SLEEP_SECONDS,
    );
    enqueue(tx, START_TURNS, {}, { key: `next ${START_TURNS}`, delaySeconds });
  }
  return turns;
}

export function queueAgain(tx: Transaction, webhookId: string, eventId: string): void {
  tx.send(RESEND, [webhookId, eventId]);
  wakeWebhooks(tx);
}

export function wakeWebhooks(tx: Transaction): void {
  enqueue(tx, START_TURNS, {});
}

export function dueDeliveries(db: Queryable, turn: Turn): Promise<DueDelivery[]> {
  return db.query(DUE, [turn.id]);
}

/** Safe to repeat. Its job also picks up whatever was queued while the webhook was busy. */
export async function endTurn(tx: Transaction, turn: Turn, outcomes: Outcome[]): Promise<void> {
  const { tenantId, id, busyUntil } = turn;
  const { restSeconds = 0, isGone = false } = outcomes.at(-1) ?? {};
  tx.send(RECORD, [id, JSON.stringify(outcomes)]);
  const released = await tx.query(RELEASE, [tenantId, id, busyUntil, restSeconds, isGone]);
  if (isGone && released.length > 0) {
    const change = { action: 'webhook.disabled', subject: id } as const;
    recordHistory(tx, { tenantId, actor: SYSTEM_ACTOR }, change);
  }
  wakeWebhooks(tx);
}

export async function backlogAgeSeconds(db: Queryable): Promise<number> {
  const [oldest] = await db.query(OLDEST_DUE);
  return oldest?.seconds ?? 0;
}
