import { type QueuedDraft, awaitedFrom } from '../approvals/approving/approval-queue.js';
import { isUrgent } from '../approvals/approving/outlines.js';
import { outputsOf } from '../execution/step-outputs.js';
import type { Actor } from '../history/actor.js';
import { findActors } from '../identity/actors.js';
import type { Caller } from '../identity/caller.js';
import { readControls } from '../identity/tenants.js';
import { formatTotals } from '../money/amounts.js';
import type { Plan } from '../plans/plan.entity.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import type { Market } from '../rates/market.js';
import { isAmong } from '../rights/rights-in-sql.js';
import {
  FIRST_FEW,
  RECENT_DAYS,
  type TurnedDownPlan,
  type WaitingPlan,
  type WaitingView,
  counted,
} from './waiting.views.js';

type Row = Pick<Plan, 'id' | 'terms' | 'createdBy'> & { count: number };
type TurnedDown = Row & Pick<TurnedDownPlan, 'abortedBy' | 'reason'>;

/** The terms are read only for the few that are shown. */
const firstFew = (chosen: string, order: string): string => `
  SELECT c.*, terms, created_by AS "createdBy"
  FROM (SELECT *, count(*) OVER ()::int FROM (${chosen}) AS chosen ORDER BY ${order} LIMIT ${FIRST_FEW}) AS c
  JOIN plans p ON (p.tenant_id, p.id) = ($1, c.id) ORDER BY c.${order}`;

// $2 is the caller, $3 their accounts, and $4 the drafts that lack approvals.
const DRAFTS = `SELECT id FROM plans WHERE tenant_id = $1 AND status = 'draft' AND ${isAmong('account', '$3')}`;
const IS_OWN = 'coalesce($2 IN (created_by, owned_by), false)';
const IS_APPROVED = 'id NOT IN (SELECT unnest($4::uuid[]))';

const TO_APPROVE = statement<Row>(
  firstFew('SELECT * FROM unnest($2::uuid[]) WITH ORDINALITY AS queue (id, place)', 'place'),
);
const TO_EXECUTE = statement<Row>(
  firstFew(`${DRAFTS} AND ${IS_APPROVED} AND ($5 OR NOT ${IS_OWN})`, 'id'),
);
const OWN = statement<Row>(
  firstFew(`${DRAFTS} AND ${IS_OWN} AND NOT ($5 AND ${IS_APPROVED})`, 'id DESC'),
);

const TURNED_DOWN = statement<TurnedDown>(
  firstFew(
    `SELECT p.id, h.at, h.actor AS "abortedBy", h.detail ->> 'reason' AS reason
     FROM history h JOIN plans p ON p.tenant_id = $1 AND p.id = CASE WHEN action = 'plan.aborted' THEN subject::uuid END
     WHERE h.tenant_id = $1 AND h.at > now() - interval '${RECENT_DAYS} days' AND action = 'plan.aborted'
       AND ${isAmong('p.account', '$3')} AND $2 IN (p.created_by, p.owned_by) AND h.actor ->> 'id' <> $2::text AND h.detail -> 'replacedByPlanId' IS NULL`,
    'at DESC',
  ),
);

type Plans = Pick<WaitingView, 'toApprove' | 'toExecute' | 'ownDrafts' | 'turnedDown'>;

export async function waitingPlans(
  db: Queryable,
  caller: Caller,
  market: Market,
  queue: QueuedDraft[],
): Promise<Plans> {
  const { tenantId, actor, scopes, accounts } = caller;
  const [{ fourEyes }, mayExecute] = [await readControls(db, tenantId), scopes.includes('execute')];
  const values = [tenantId, actor.id, accounts, queue.map(({ id }) => id)];
  const [toApprove, toExecute, ownDrafts, turnedDown] = await Promise.all([
    db.query(TO_APPROVE, [tenantId, awaitedFrom(actor.id, queue)]),
    mayExecute ? db.query(TO_EXECUTE, [...values, !fourEyes]) : [],
    db.query(OWN, [...values, mayExecute && !fourEyes]),
    db.query(TURNED_DOWN, [tenantId, actor.id, accounts]),
  ]);

  const makers = [...toApprove, ...toExecute, ...ownDrafts, ...turnedDown].map(
    ({ createdBy }) => createdBy,
  );
  const actorOf = await findActors(db, [actor.id, ...makers]);
  const view = (row: Row): WaitingPlan => viewWaitingPlan(row, actorOf(row.createdBy), market);
  return {
    toApprove: counted(toApprove, view),
    toExecute: counted(toExecute, view),
    ownDrafts: counted(ownDrafts, view),
    turnedDown: counted(turnedDown, (row) => ({
      ...view(row),
      abortedBy: row.abortedBy,
      reason: row.reason,
    })),
  };
}

function viewWaitingPlan(
  { id: planId, terms }: Row,
  createdBy: Actor,
  market: Market,
): WaitingPlan {
  const { account, reference = null, steps } = terms;
  const paid = outputsOf(steps, market).filter((_, index) => steps[index]?.type === 'pay');
  const priced = paid.filter((money) => money !== undefined);
  const stepCounts: WaitingPlan['stepCounts'] = {};
  for (const { type } of steps) stepCounts[type] = (stepCounts[type] ?? 0) + 1;
  return {
    planId,
    reference,
    account,
    createdBy,
    urgent: isUrgent(terms),
    executionDate: terms.executionDate ?? null,
    stepCounts,
    payouts: formatTotals(priced),
    unpricedCount: paid.length - priced.length,
  };
}
