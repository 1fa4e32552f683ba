import { Actor } from '../history/actor.js';
import { PERSON_ACTOR } from '../identity/people/members.js';
import { type Queryable, prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Approval } from './approval.entity.js';
import { type Circumstances, type Lapse, lapseOf } from './coverage.js';
import type { Approver } from './policy/progress.js';

export type GivenApproval = Approver &
  Pick<Approval, 'planId' | 'coverage' | 'approvedAt' | 'isUsed'> & {
    /** Its giver has been an approver ever since, and has its account. */
    isInTerm: boolean;
  };

const GIVEN = statement<GivenApproval>(`
  SELECT a.plan_id AS "planId", a.coverage, a.approved_at AS "approvedAt", a.is_used AS "isUsed",
         ${PERSON_ACTOR} AS actor, p.groups, p.approver_term IS NOT DISTINCT FROM a.approver_term
         AND (p.accounts IS NULL OR a.coverage ->> 'account' = ANY (p.accounts)) AS "isInTerm"
  FROM unnest($2::uuid[]) AS wanted,
    LATERAL (SELECT * FROM approvals WHERE tenant_id = $1 AND plan_id = wanted OFFSET 0) AS a
    JOIN people p ON p.id = a.person_id
  ORDER BY a.approved_at`);

const LOCK_GIVEN = prepared<GivenApproval>(`${GIVEN.text} FOR SHARE OF p`);

const UPSERT_IF_CHANGED = statement<object>(`
  INSERT INTO approvals AS a (tenant_id, plan_id, person_id, approver_term, coverage, approved_at, checked_at)
  VALUES ($1, $2, $3, $4, $5, clock_timestamp(), now())
  ON CONFLICT ON CONSTRAINT approvals_one_per_person DO UPDATE
    SET approver_term = excluded.approver_term, coverage = excluded.coverage, approved_at = excluded.approved_at,
      has_new_warning = false, checked_at = excluded.checked_at
    WHERE (a.approver_term, a.coverage) <> (excluded.approver_term, excluded.coverage)
  RETURNING plan_id`);

const MARK_USED = prepared(`
  UPDATE approvals SET is_used = true FROM unnest($2::uuid[], $3::uuid[]) AS used (plan, person)
  WHERE tenant_id = $1 AND plan_id = ANY ($2) AND (plan_id, person_id) = (used.plan, used.person)`);

/** Oldest first, whether or not they still count. */
export function readApprovals(
  db: Queryable,
  tenantId: string,
  planIds: string[],
): Promise<GivenApproval[]> {
  return db.query(GIVEN, [tenantId, planIds]);
}

/** The same, and their givers keep their roles and groups until the transaction ends. Issue it after the lock on the plans. */
export function lockApprovals(
  tx: Transaction,
  tenantId: string,
  planIds: string[],
): Promise<GivenApproval[]> {
  return tx.query(LOCK_GIVEN, [tenantId, planIds]);
}

/** Sorts a draft's approvals into those that count now and those that do not. */
export function weighApprovals(
  given: GivenApproval[],
  now: Circumstances,
): { counting: GivenApproval[]; lapsed: { actor: Actor; why: Lapse }[] } {
  const lapses = given.map(({ isInTerm, coverage }) =>
    isInTerm ? lapseOf(coverage, now) : 'approver_removed',
  );
  return {
    counting: given.filter((_, index) => lapses[index] === undefined),
    lapsed: given.flatMap(({ actor }, index) =>
      lapses[index] ? { actor, why: lapses[index] } : [],
    ),
  };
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
  approval: Pick<Approval, 'tenantId' | 'planId' | 'personId' | 'approverTerm' | 'coverage'>,
): Promise<boolean> {
  const { tenantId, planId, personId, approverTerm, coverage } = approval;
  const row = [tenantId, planId, personId, approverTerm, JSON.stringify(coverage)];
  return (await tx.query(UPSERT_IF_CHANGED, row)).length > 0;
}
