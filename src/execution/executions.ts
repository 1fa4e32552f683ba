import { statement } from '../database/statement.js';
import type { Transaction } from '../database/transaction.js';
import type { PlanKey } from '../plans/plans.service.js';
import type { Execution } from './execution.entity.js';

export type StoredExecution = Pick<Execution, 'id' | 'steps' | 'history' | 'startedAt'>;

const INSERT = statement(`
  INSERT INTO executions (tenant_id, plan_id, id, steps, history, executed_by_key_id, started_at)
  VALUES ($1, $2, $3, $4, $5, $6, $7)`);

const FIND = statement<StoredExecution>(`
  SELECT id, steps, history, started_at AS "startedAt"
  FROM executions WHERE tenant_id = $1 AND plan_id = $2`);

export function insertExecution(tx: Transaction, execution: Execution): void {
  const { tenantId, planId, id, steps, history, executedByKeyId, startedAt } = execution;
  const documents = [JSON.stringify(steps), JSON.stringify(history)];
  tx.send(INSERT, [tenantId, planId, id, ...documents, executedByKeyId, startedAt]);
}

export async function findExecution(
  tx: Transaction,
  plan: PlanKey,
): Promise<StoredExecution | undefined> {
  const [execution] = await tx.query(FIND, [plan.tenantId, plan.id]);
  return execution;
}
