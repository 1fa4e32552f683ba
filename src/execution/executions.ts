import type { PlanStatus } from '../plans/plan-status.js';
import type { PlanKey } from '../plans/plans.service.js';
import { rowSet } from '../platform/database/row-set.js';
import { prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import type { Execution } from './execution.entity.js';
import type { StatusChange } from './execution.views.js';

export type StoredExecution = Pick<
  Execution,
  'id' | 'steps' | 'history' | 'revision' | 'startedAt'
>;

export interface LockedExecution {
  planId: string;
  status: PlanStatus;
  now: Date;
}

type NewExecution = Omit<Execution, 'tenantId' | 'startedAt' | 'revision'>;

const NEW_EXECUTIONS = rowSet<NewExecution>(3, {
  plan_id: ['uuid', ({ planId }) => planId],
  id: ['uuid', ({ id }) => id],
  steps: ['json', ({ steps }) => JSON.stringify(steps)],
  history: ['jsonb', ({ history }) => JSON.stringify(history)],
  executed_by: ['uuid', ({ executedBy }) => executedBy],
  allowed_duplicates: ['json', ({ allowedDuplicates: steps }) => steps && JSON.stringify(steps)],
});

const INSERT = prepared(`
  INSERT INTO executions (tenant_id, started_at, plan_id, id, steps, history, executed_by, allowed_duplicates)
  SELECT $1, $2, e.* FROM ${NEW_EXECUTIONS.sql} AS e`);

const EXECUTION_IDS = statement<{ planId: string; id: string | null }>(`
  SELECT p.id AS "planId", (SELECT id FROM executions WHERE tenant_id = $1 AND plan_id = p.id)
  FROM plans p WHERE tenant_id = $1 AND id = ANY ($2) AND status <> 'draft'`);

const FIND = statement<StoredExecution>(`
  SELECT id, steps, history, revision, started_at AS "startedAt"
  FROM executions WHERE tenant_id = $1 AND plan_id = $2`);

// Locks in the order given, which is always by id.
const LOCK = prepared<LockedExecution>(`
  SELECT wanted AS "planId", history -> -1 ->> 'status' AS status, clock_timestamp() AS now
  FROM unnest($2::uuid[]) AS wanted, LATERAL (
    SELECT history FROM executions WHERE tenant_id = $1 AND plan_id = wanted FOR NO KEY UPDATE) AS e`);

const REVISE = prepared(`
  UPDATE executions SET history = history || r.changes, revision = revision + 1
  FROM json_to_recordset($1) AS r ("tenantId" uuid, "planId" uuid, changes jsonb)
  WHERE (executions.tenant_id, executions.plan_id) = (r."tenantId", r."planId")`);

export function insertExecutions(
  tx: Transaction,
  { tenantId, startedAt }: Pick<Execution, 'tenantId' | 'startedAt'>,
  executions: NewExecution[],
): void {
  tx.send(INSERT, [tenantId, startedAt, ...NEW_EXECUTIONS.values(executions)]);
}

/** By plan, for those that are no longer drafts. One that was aborted as a draft has no id. */
export async function executionIdsOf(
  tx: Transaction,
  tenantId: string,
  planIds: string[],
): Promise<Map<string, string | undefined>> {
  const rows = planIds.length > 0 ? await tx.query(EXECUTION_IDS, [tenantId, planIds]) : [];
  return new Map(rows.map(({ planId, id }) => [planId, id ?? undefined]));
}

export async function findExecution(
  tx: Transaction,
  plan: PlanKey,
): Promise<StoredExecution | undefined> {
  const [execution] = await tx.query(FIND, [plan.tenantId, plan.id]);
  return execution;
}

/** Until the transaction ends, nobody else changes the status of these plans. */
export function lockExecutions(
  tx: Transaction,
  tenantId: string,
  planIds: string[],
): Promise<LockedExecution[]> {
  return tx.query(LOCK, [tenantId, planIds.toSorted()]);
}

/** Notes that the executions' payments changed, and any change of status that followed. */
export function reviseExecutions(
  tx: Transaction,
  tenantId: string,
  revisions: ({ planId: string } & Partial<StatusChange>)[],
): void {
  const rows = revisions.map(({ planId, status, at }) => ({
    tenantId,
    planId,
    changes: status ? [{ status, at }] : [],
  }));
  tx.send(REVISE, [JSON.stringify(rows)]);
}
