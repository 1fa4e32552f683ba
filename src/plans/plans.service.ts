import { Injectable } from '@nestjs/common';
import { rowSet } from '../platform/database/row-set.js';
import { type Queryable, prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { notFound } from '../platform/errors/refusal.js';
import { dropDraftSteps } from './draft-steps.js';
import type { PlanLabels } from './plan-event.js';
import type { PlanStatus } from './plan-status.js';
import type { Plan } from './plan.entity.js';

export type PlanKey = Pick<Plan, 'tenantId' | 'id'>;
export type StoredPlan = Omit<
  Plan,
  'account' | 'creator' | 'reference' | 'holdsReference' | `key${string}`
>;

const COLUMNS = `tenant_id AS "tenantId", id, status, hash, terms, created_by AS "createdBy", owned_by AS "ownedBy",
  created_at AS "createdAt"`;

const FIND = statement<StoredPlan>(`SELECT ${COLUMNS} FROM plans WHERE tenant_id = $1 AND id = $2`);

// Locks in the order given, which is always by id. Only drafts, since whoever changes an executed
// plan holds its accounts first.
const LOCK_DRAFTS = prepared<StoredPlan>(`
  SELECT p.* FROM unnest($2::uuid[]) AS wanted, LATERAL (
    SELECT ${COLUMNS} FROM plans WHERE tenant_id = $1 AND id = wanted AND status = 'draft'
    FOR NO KEY UPDATE) AS p`);

const STATUS = statement<Pick<Plan, 'status'>>(
  'SELECT status FROM plans WHERE tenant_id = $1 AND id = $2',
);

// With the tenant in each row, the only cheap plan is to look each up by its whole key.
const STATUSES = rowSet<PlanKey & Pick<Plan, 'status'>>(1, {
  tenant_id: ['uuid', ({ tenantId }) => tenantId],
  id: ['uuid', ({ id }) => id],
  status: ['text', ({ status }) => status],
});

const SET_STATUSES = prepared(`
  UPDATE plans SET status = s.status FROM ${STATUSES.sql} AS s
  WHERE (plans.tenant_id, plans.id) = (s.tenant_id, s.id)`);

const LABELS = `account, reference, terms -> 'metadata' AS metadata`;
const LABELS_OF = statement<PlanLabels & { id: string }>(
  `SELECT id, ${LABELS} FROM plans WHERE tenant_id = $1 AND id = ANY ($2)`,
);

const ABORT_DRAFT = statement<PlanLabels>(`
  UPDATE plans SET status = 'aborted', holds_reference = false
  WHERE tenant_id = $1 AND id = $2 AND status = 'draft' RETURNING ${LABELS}`);

@Injectable()
export class PlansService {
  async find(db: Queryable, { tenantId, id }: PlanKey): Promise<StoredPlan> {
    return onlyPlan(await db.query(FIND, [tenantId, id]));
  }

  /** Those of the plans that are drafts, by id. Until the transaction ends, nobody else can change them. */
  async lockDrafts(
    tx: Transaction,
    tenantId: string,
    ids: string[],
  ): Promise<Map<string, StoredPlan>> {
    const plans = await tx.query(LOCK_DRAFTS, [tenantId, ids.toSorted()]);
    return new Map(plans.map((plan) => [plan.id, plan]));
  }

  async statusOf(tx: Transaction, { tenantId, id }: PlanKey): Promise<PlanStatus> {
    return onlyPlan(await tx.query(STATUS, [tenantId, id])).status;
  }

  setStatuses(
    tx: Transaction,
    tenantId: string,
    states: { planId: string; status: PlanStatus }[],
  ): void {
    const rows = states.map(({ planId: id, status }) => ({ tenantId, id, status }));
    if (rows.length > 0) tx.send(SET_STATUSES, STATUSES.values(rows));
  }

  /** Frees the plan's reference too. Undefined if the plan is not a draft. */
  async abortDraft(tx: Transaction, { tenantId, id }: PlanKey): Promise<PlanLabels | undefined> {
    const [draft] = await tx.query(ABORT_DRAFT, [tenantId, id]);
    if (draft) dropDraftSteps(tx, [id]);
    return draft;
  }

  async labelsOf(db: Queryable, tenantId: string, ids: string[]): Promise<Map<string, PlanLabels>> {
    const plans = ids.length > 0 ? await db.query(LABELS_OF, [tenantId, ids]) : [];
    return new Map(plans.map((plan) => [plan.id, plan]));
  }
}

function onlyPlan<Row>([plan]: Row[]): Row {
  if (!plan) throw notFound('plan');
  return plan;
}
