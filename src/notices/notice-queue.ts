import type { Member } from '../identity/people/members.js';
import { lockByName } from '../platform/database/named-lock.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { groupBy } from '../platform/group-by.js';
import { IS_ON_HOLD } from '../platform/hold/hold.js';
import { Notice, type NoticeKind } from './notice.entity.js';

export type NewNotice = Pick<Notice, 'personId' | 'kind' | 'subject'> &
  Partial<Pick<Notice, 'within' | 'totals'>>;
export type DueNotice = Pick<Notice, 'id' | 'personId' | 'kind' | 'subject' | 'within' | 'totals'>;

/** These are told once for as long as they last, and are kept until then. */
export const LASTING: NoticeKind[] = ['plan_waits', 'proposal_waits', 'connection_failing'];

const MAILS_AT_ONCE = 5;
// Longer than a try can take, and short enough that a dead worker's mail is tried again within a minute.
const TRY_SECONDS = 45;
const RETRY_SECONDS = 15;

const ADD = statement(`
  INSERT INTO notices (due_at, person_id, kind, subject, within, totals)
  SELECT now() + make_interval(secs => $2), "personId", kind, subject, within, coalesce(totals, '{}')
  FROM json_to_recordset($1) AS n ("personId" uuid, kind text, subject text, within text, totals json)`);
// A time that is further off than any that is set here comes from a clock that has been set back since.
const IS_DUE = "(due_at <= now() OR due_at > now() + interval '1 minute')";
// A sign-in link is a mail of its own, and leaves even on hold, since somebody has just asked for it.
const MAIL = "CASE WHEN kind = 'sign_in' THEN id END";
const TAKE = statement<DueNotice>(`
  WITH mails AS (
    SELECT array_agg(id) AS ids FROM notices n WHERE sent_at IS NULL GROUP BY person_id, kind, ${MAIL}
    HAVING bool_and(${IS_DUE}) AND (kind = 'sign_in' OR NOT ${IS_ON_HOLD} AND NOT EXISTS (
      SELECT FROM notices WHERE (person_id, kind) = (n.person_id, n.kind) AND sent_at BETWEEN now() - interval '1 minute' AND now() + interval '5 seconds'))
    ORDER BY kind <> 'sign_in', min(due_at) LIMIT ${MAILS_AT_ONCE}),
  taken AS (
    UPDATE notices SET due_at = now() + interval '${TRY_SECONDS} seconds' WHERE id IN (SELECT unnest(ids) FROM mails) RETURNING *)
  SELECT id, person_id AS "personId", kind, subject, within, totals FROM taken ORDER BY created_at, subject`);
const SENT = statement(
  'UPDATE notices SET sent_at = now(), is_failing = false WHERE id = ANY ($1)',
);
const FAILED = statement(
  `UPDATE notices SET due_at = now() + interval '${RETRY_SECONDS} seconds', is_failing = true WHERE id = ANY ($1)`,
);
const DROP = statement('DELETE FROM notices WHERE id = ANY ($1)');
// A link that comes late would only confuse.
const PURGE = statement(`
  DELETE FROM notices WHERE sent_at < now() - interval '1 hour' AND (subject IS NULL OR kind <> ALL ($1))
    OR kind = 'sign_in' AND created_at < now() - interval '1 hour'`);
const FAILING = statement<{ count: number }>(
  'SELECT count(*)::int FROM notices WHERE sent_at IS NULL AND is_failing',
);

/** They commit with their cause, and cost no round trip. */
export function queueNotices(tx: Transaction, notices: NewNotice[], delaySeconds = 0): void {
  if (notices.length > 0) tx.send(ADD, [JSON.stringify(notices), delaySeconds]);
}

export function invite(tx: Transaction, { id }: Member): void {
  queueNotices(tx, [{ personId: id, kind: 'invitation', subject: id }]);
}

/** The next few mails, each as its notices. A person gets at most one mail of a kind a minute. */
export async function takeDueMails(tx: Transaction): Promise<DueNotice[][]> {
  lockByName(tx, 'notices');
  const notices = await tx.query(TAKE);
  return [
    ...groupBy(notices, ({ id, personId, kind }) =>
      kind === 'sign_in' ? id : personId + kind,
    ).values(),
  ];
}

export function endTry(
  tx: Transaction,
  notices: DueNotice[],
  outcome: 'sent' | 'failed' | 'dropped',
): void {
  if (notices.length > 0)
    tx.send({ sent: SENT, failed: FAILED, dropped: DROP }[outcome], [notices.map(({ id }) => id)]);
}

export function purgeNotices(tx: Transaction): void {
  tx.send(PURGE, [LASTING]);
}

export async function countFailingNotices(db: Queryable): Promise<number> {
  return (await db.query(FAILING))[0]?.count ?? 0;
}
