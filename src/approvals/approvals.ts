import type { Actor } from '../history/actor.js';
import { PERSON_ACTOR } from '../identity/people/members.js';
import { type Queryable, prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import type { Approval } from './approval.entity.js';
import { stillCovered } from './coverage.js';

export type GivenApproval = Pick<Approval, 'planId' | 'coverage' | 'approvedAt'> & { actor: Actor };

const SELECT = `
  SELECT a.plan_id AS "planId", a.coverage, a.approved_at AS "approvedAt", ${PERSON_ACTOR} AS actor
  FROM unnest($2::uuid[]) AS wanted,
    LATERAL (SELECT * FROM approvals WHERE tenant_id = $1 AND plan_id = wanted OFFSET 0) AS a
    JOIN people p ON p.id = a.person_id`;

const BY_APPROVERS = statement<GivenApproval>(
  `${SELECT} WHERE p.approver_term = a.approver_term ORDER BY a.approved_at`,
);
const ALL = statement<GivenApproval>(`${SELECT} ORDER BY a.approved_at`);
const LOCK_APPROVERS = prepared<GivenApproval>(`${BY_APPROVERS.text} FOR SHARE OF p`);
const USED = statement<GivenApproval>(`${SELECT} WHERE a.is_used ORDER BY a.approved_at`);

// The approvals of a plan that count all have one coverage: today's.
const WITH_ENOUGH_APPROVERS = statement<Pick<Approval, 'planId' | 'coverage'>>(`
  SELECT a.plan_id AS "planId", a.coverage
  FROM plans JOIN approvals a ON (a.tenant_id, a.plan_id) = (plans.tenant_id, plans.id)
    JOIN people p ON (p.id, p.approver_term) = (a.person_id, a.approver_term)
  WHERE plans.tenant_id = $1 AND plans.status = 'draft'
  GROUP BY a.plan_id, a.coverage HAVING count(*) >= $2`);

const OF_PERSON = statement<Pick<Approval, 'planId' | 'coverage'>>(`
  SELECT a.plan_id AS "planId", a.coverage
  FROM plans JOIN approvals a ON (a.tenant_id, a.plan_id) = (plans.tenant_id, plans.id)
    JOIN people p ON (p.id, p.approver_term) = (a.person_id, a.approver_term)
  WHERE plans.tenant_id = $1 AND plans.status = 'draft' AND p.id = $2`);

const UPSERT_IF_CHANGED = statement<object>(`
  INSERT INTO approvals AS a (tenant_id, plan_id, person_id, approver_term, coverage, approved_at)
  VALUES ($1, $2, $3, $4, $5, clock_timestamp())
  ON CONFLICT ON CONSTRAINT approvals_one_per_person DO UPDATE
  SET approver_term = excluded.approver_term, coverage = excluded.coverage, approved_at = excluded.approved_at
  WHERE (a.approver_term, a.coverage) <> (excluded.approver_term, excluded.coverage)
  RETURNING plan_id`);

const MARK_USED = prepared(`
  UPDATE approvals SET is_used = true FROM unnest($2::uuid[], $3::uuid[]) AS used (plan, person)
  WHERE tenant_id = $1 AND plan_id = ANY ($2) AND (plan_id, person_id) = (used.plan, used.person)`);

/**
 * The plans' approvals by people who are still approvers, and who stay so until the transaction
 * ends. Issue it after the lock on the plans, in the same round trip. Those count that `stillCovers`.
 */
export function lockApprovals(
  tx: Transaction,
  tenantId: string,
  planIds: string[],
): Promise<GivenApproval[]> {
  return tx.query(LOCK_APPROVERS, [tenantId, planIds]);
}

/** Keeps for good which approvals the plans were executed on. */
export function markUsed(tx: Transaction, tenantId: string, used: GivenApproval[]): void {
  if (used.length === 0) return;
  tx.send(MARK_USED, [
    tenantId,
    used.map(({ planId }) => planId),
    used.map(({ actor }) => actor.id),
  ]);
}

/** False if the person has given this very approval already. */
export async function saveApproval(
  tx: Transaction,
  approval: Omit<Approval, 'approvedAt' | 'isUsed'>,
): Promise<boolean> {
  const { tenantId, planId, personId, approverTerm, coverage } = approval;
  const row = [tenantId, planId, personId, approverTerm, JSON.stringify(coverage)];
  return (await tx.query(UPSERT_IF_CHANGED, row)).length > 0;
}

/** Those that count now or, once the plan has left its draft, those that it was executed on. */
export async function approvalsThatCount(
  db: Queryable,
  { tenantId, id, status }: { tenantId: string; id: string; status: string },
): Promise<GivenApproval[]> {
  if (status !== 'draft') return db.query(USED, [tenantId, [id]]);
  return stillCovered(db, tenantId, await db.query(BY_APPROVERS, [tenantId, [id]]));
}

export const LAPSES = ['bank_accounts_changed', 'approver_removed'] as const;

/** A draft's approvals that no longer count, oldest first. */
export async function lapsedApprovals(
  db: Queryable,
  { tenantId, id }: { tenantId: string; id: string },
  counting: GivenApproval[],
): Promise<{ actor: Actor; why: (typeof LAPSES)[number] }[]> {
  const [all, byApprovers] = await Promise.all([
    db.query(ALL, [tenantId, [id]]),
    db.query(BY_APPROVERS, [tenantId, [id]]),
  ]);
  const isAmong = (approvals: GivenApproval[], { id }: Actor): boolean =>
    approvals.some(({ actor }) => actor.id === id);
  return all
    .filter(({ actor }) => !isAmong(counting, actor))
    .map(({ actor }) => ({
      actor,
      why: isAmong(byApprovers, actor) ? 'bank_accounts_changed' : 'approver_removed',
    }));
}

/** The ids of the drafts that have that many approvals, which must be one or more. */
export async function approvedDrafts(
  db: Queryable,
  tenantId: string,
  required: number,
): Promise<string[]> {
  const candidates = await db.query(WITH_ENOUGH_APPROVERS, [tenantId, required]);
  return (await stillCovered(db, tenantId, candidates)).map(({ planId }) => planId);
}

/** The ids of the drafts for which the person's approval counts. */
export async function draftsApprovedBy(
  db: Queryable,
  tenantId: string,
  personId: string,
): Promise<string[]> {
  const given = await db.query(OF_PERSON, [tenantId, personId]);
  return (await stillCovered(db, tenantId, given)).map(({ planId }) => planId);
}
