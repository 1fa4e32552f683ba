import { findActors } from '../../identity/actors.js';
import { firstIdAt, timeOfId } from '../../platform/database/ids.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { type Page, toPage, withinPageSize } from '../../platform/http/paging.js';
import { isUuid } from '../../platform/validation/rules.js';
import type { HistoryQuery, HistoryView } from './history.dto.js';

/** The history is in order of time, and then of id. */
interface Position {
  at: Date;
  id: string;
}
type Entry = Position & HistoryView;
type PlanEntry = Omit<Entry, 'actor'> & { actorId: string };

/** From a time on, and before a position. */
interface Window {
  tenantId: string;
  subject: string | null;
  from: Date;
  before: Position;
  rows: number;
}

const END_OF_TIME = new Date('9999-12-31T23:59:59.999Z');
const FIRST_ID = firstIdAt(0);

const RECORDED = statement<Entry>(
  withinPageSize(`
  SELECT at, id, actor, action, subject, detail FROM history
  WHERE tenant_id = $1 AND ($2::text IS NULL OR subject = $2) AND at >= $3 AND (at, id) < ($4, $5)
  ORDER BY at DESC, id DESC LIMIT $6`),
);

// The condition on executed_by always holds. It is that of the index.
const EXECUTED = statement<PlanEntry>(`
  SELECT started_at AS at, id, executed_by AS "actorId", 'plan.executed' AS action,
         plan_id AS subject,
         json_strip_nulls(json_build_object('executionId', id, 'allowedDuplicates', allowed_duplicates)) AS detail
  FROM executions
  WHERE tenant_id = $1 AND ($2::uuid IS NULL OR plan_id = $2) AND executed_by IS NOT NULL
    AND started_at >= $3 AND (started_at, id) < ($4, $5)
  ORDER BY started_at DESC, id DESC LIMIT $6`);

const CREATED = statement<Omit<PlanEntry, 'at'>>(`
  SELECT id, created_by AS "actorId", 'plan.created' AS action, id AS subject,
         json_build_object('planHash', hash, 'creator', creator, 'reference', reference) AS detail
  FROM plans
  WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id = $2) AND id >= $3 AND id < $4
  ORDER BY id DESC LIMIT $5`);

/** Newest first. Plans and executions say who made them, so those two busy paths record nothing more. */
export async function listHistory(
  tx: Transaction,
  tenantId: string,
  query: HistoryQuery,
): Promise<Page<HistoryView>> {
  const { subject = null, from = new Date(0), limit } = query;
  const window = { tenantId, subject, from, before: endOf(query), rows: limit + 1 };
  const { at, id } = window.before;
  const sources = await Promise.all([
    tx.query(RECORDED, [tenantId, subject, from, at, id, window.rows]),
    subject === null || isUuid(subject) ? readPlanEntries(tx, window) : [],
  ]);
  const entries = sources.flat().sort((a, b) => compare(b, a));
  return toPage(entries, query, toView, (entry) => `${entry.at.getTime()}_${entry.id}`);
}

async function readPlanEntries(tx: Transaction, window: Window): Promise<Entry[]> {
  const { tenantId, subject, from, before, rows } = window;
  const [executed, created] = await Promise.all([
    tx.query(EXECUTED, [tenantId, subject, from, before.at, before.id, rows]),
    tx.query(CREATED, [tenantId, subject, firstIdAt(from.getTime()), planIdAt(before), rows]),
  ]);
  const entries = [...executed, ...created.map((plan) => ({ ...plan, at: timeOfId(plan.id) }))];
  const actorOf = await findActors(
    tx,
    entries.map(({ actorId }) => actorId),
  );
  return entries.map((entry) => ({ ...entry, actor: actorOf(entry.actorId) }));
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

function toView({ at, actor, action, subject, detail }: Entry): HistoryView {
  return { at, actor, action, subject, detail };
}
