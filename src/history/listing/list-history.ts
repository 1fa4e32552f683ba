import { findActors } from '../../identity/actors.js';
import { Person } from '../../identity/people/person.entity.js';
import { firstIdAt, timeOfId } from '../../platform/database/ids.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { toPage, withinPageSize, type Page } from '../../platform/http/paging.js';
import { isUuid } from '../../platform/validation/rules.js';
import { isAmong, isOwnPlan, newestOfEach } from '../../rights/rights-in-sql.js';
import { reachOf, seesAll, type Rights } from '../../rights/rights.js';
import type { HistoryQuery, HistoryView } from './history.dto.js';
import { subjectNames } from './subject-names.js';

/** The history is in order of time, and then of id. */
interface Position {
  at: Date;
  id: string;
}
type Entry = Position & Omit<HistoryView, 'subjectName'>;
type PlanEntry = Omit<Entry, 'actor'> & { actorId: string };

const END_OF_TIME = new Date('9999-12-31T23:59:59.999Z');
const FIRST_ID = firstIdAt(0);

// In all of these, $2 is the subject, $3 the actor's ids, and $4 what the caller's rights reach.
const recorded = (condition: string): string => `
  SELECT at, id, actor, action, subject, detail FROM history
  WHERE tenant_id = $1 AND ${condition} AND ${isAmong("(actor ->> 'id')", '$3')}
    AND ($9::text IS NULL OR $9 IN (action, split_part(action, '.', 1))) AND at >= $5 AND (at, id) < ($6, $7)
  ORDER BY at DESC, id DESC LIMIT $8`;
const OF_ALL = statement<Entry>(
  withinPageSize(recorded('$2::text IS NULL AND $4::text[] IS NULL')),
);
const OF_SOME = statement<Entry>(
  withinPageSize(
    newestOfEach('$4', recorded('$2::text IS NULL AND within = own'), 'at DESC, id DESC', '$8'),
  ),
);
// Everybody reads the register, the policy and the rates. An account is also the subject of what lines have booked on it.
const OF_SUBJECT = statement<Entry>(
  withinPageSize(`
    (${recorded(`subject = $2 AND (${isAmong('within', '$4')} OR action ~ '^(beneficiary|policy|rates)\\.')`)})
    UNION ALL (${recorded(`action LIKE 'line.%' AND detail ->> 'account' = $2 AND ${isAmong('$2', '$4')}`)})
    ORDER BY at DESC, id DESC LIMIT $8`),
);

// The condition on executed_by always holds. It is that of the index.
const EXECUTED = statement<PlanEntry>(`
  SELECT started_at AS at, id, executed_by AS "actorId", 'plan.executed' AS action, plan_id AS subject,
         json_strip_nulls(json_build_object('executionId', id, 'allowedDuplicates', allowed_duplicates)) AS detail
  FROM executions WHERE tenant_id = $1 AND ($2::uuid IS NULL OR plan_id = $2) AND executed_by IS NOT NULL
    AND ${isAmong('executed_by::text', '$3')} AND ${isOwnPlan('plan_id', '$4')} AND started_at >= $5 AND (started_at, id) < ($6, $7)
  ORDER BY started_at DESC, id DESC LIMIT $8`);
const CREATED = statement<Omit<PlanEntry, 'at'>>(`
  SELECT id, created_by AS "actorId", 'plan.created' AS action, id AS subject,
         json_build_object('planHash', hash, 'creator', creator, 'reference', reference) AS detail
  FROM plans WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id = $2) AND ${isAmong('created_by::text', '$3')}
    AND ${isAmong('account', '$4')} AND id >= $5 AND id < $6
  ORDER BY id DESC LIMIT $7`);

/** Newest first. Plans and executions say who made them, so those two busy paths record nothing more. */
export async function listHistory(
  tx: Transaction,
  rights: Rights,
  query: HistoryQuery,
): Promise<Page<HistoryView>> {
  const [{ tenantId }, { subject = null, actor, action = null, from = new Date(0), limit }] = [
    rights,
    query,
  ];
  const people = actor ? await tx.find(Person, { where: { tenantId, email: actor } }) : [];
  const filters = [
    tenantId,
    subject,
    actor ? [actor, ...people.map(({ id }) => id)] : null,
    reachOf(rights),
  ];
  const [before, rows] = [endOf(query), limit + 1];
  const window = [...filters, from, before.at, before.id, rows];
  const wants = (planAction: string): boolean =>
    (subject === null || isUuid(subject)) && [null, 'plan', planAction].includes(action);
  const [changes, executed, created] = await Promise.all([
    tx.query(subject ? OF_SUBJECT : rights.accounts ? OF_SOME : OF_ALL, [...window, action]),
    wants('plan.executed') ? tx.query(EXECUTED, window) : [],
    wants('plan.created')
      ? tx.query(CREATED, [...filters, firstIdAt(from.getTime()), planIdAt(before), rows])
      : [],
  ]);
  const ofPlans = [...executed, ...created.map((plan) => ({ ...plan, at: timeOfId(plan.id) }))];
  const actorOf = await findActors(
    tx,
    ofPlans.map(({ actorId }) => actorId),
  );
  const entries = [
    ...changes,
    ...ofPlans.map((entry) => ({ ...entry, actor: actorOf(entry.actorId) })),
  ]
    .sort((a, b) => compare(b, a))
    .slice(0, rows);
  const names = await subjectNames(
    tx,
    rights,
    entries.map((entry) => entry.subject),
  );
  return toPage(
    entries,
    query,
    (entry) => toView(rights, entry, names.get(entry.subject)),
    (entry) => `${entry.at.getTime()}_${entry.id}`,
  );
}

/** A plan's id begins with its time, so plans need no index by time: this id divides them at the position. */
function planIdAt({ at, id }: Position): string {
  const [first, next] = [firstIdAt(at.getTime()), firstIdAt(at.getTime() + 1)];
  if (id < first) return first;
  return id < next ? id : next;
}

function endOf({ cursor, to = END_OF_TIME }: HistoryQuery): Position {
  const [timeMs, id] = cursor?.split('_') ?? [];
  const at = new Date(Number(timeMs));
  return id !== undefined && at < to ? { at, id } : { at: to, id: FIRST_ID };
}

function compare(a: Position, b: Position): number {
  return a.at.getTime() - b.at.getTime() || (a.id < b.id ? -1 : 1);
}

function toView(
  rights: Rights,
  { at, actor, action, subject, detail }: Entry,
  name: string | undefined,
): HistoryView {
  // An approval keeps its warnings twice if some come from payments that not everybody may see.
  const { openWarnings, ...all } = detail as { openWarnings?: object[] };
  const shown = openWarnings && !seesAll(rights) ? { ...all, warnings: openWarnings } : all;
  return { at, actor, action, subject, subjectName: name ?? null, detail: shown };
}
