import { formatUnits } from '../../../money/amounts.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Rights } from '../../../rights/rights.js';
import { lastCodeFor } from './line-codes.js';
import { findLine } from './line-guards.js';
import { viewLine } from './line-list.js';
import type { LineDetailsView, TieView } from './lines.views.js';
import { suggestionsFor } from './suggestions.js';

const MAX_SHOWN = 100;

const TIES = statement<TieView & { count: number }>(`
  SELECT booking_id AS "bookingId", kind, t.account, t.amount, made_by AS "madeBy", payment_id AS "paymentId",
         t.plan_id AS "planId", count,
         array_remove(ARRAY[t.code] || ARRAY(SELECT DISTINCT part ->> 'code' FROM json_array_elements(t.parts) AS part), NULL) AS codes,
         coalesce(p.instruction #>> '{beneficiary,name}', CASE WHEN made_by <> 'book' THEN t.reference END,
                  (SELECT reference FROM plans WHERE (tenant_id, id) = (t.tenant_id, t.plan_id))) AS label
  FROM (SELECT *, count(*) OVER ()::int FROM ties WHERE line_id = $1 ORDER BY booking_id LIMIT ${MAX_SHOWN}) AS t
  LEFT JOIN payments p ON (p.tenant_id, p.id) = (t.tenant_id, t.payment_id) ORDER BY booking_id`);

const NAMED = statement<{ id: string }>(`
  SELECT payment_id AS id FROM evidence WHERE line_id = $1 AND evidence ->> 'source' = 'line'
  EXCEPT SELECT payment_id FROM ties WHERE line_id = $1 ORDER BY 1 LIMIT ${MAX_SHOWN}`);

const ANY_STATEMENT = statement<{ id: string }>(
  'SELECT id FROM bank_statements WHERE statement_account_id = $1 ORDER BY day DESC LIMIT 1',
);

/** A line with what explains it, and what might. Call it in a snapshot. */
export async function viewLineDetails(
  db: Queryable,
  rights: Rights,
  id: string,
): Promise<LineDetailsView> {
  const { tenantId } = rights;
  const line = await findLine(db, tenantId, id);
  const [view, ties, named, unassigned] = await Promise.all([
    viewLine(db, tenantId, id),
    db.query(TIES, [id]),
    db.query(NAMED, [id]),
    line.bankAccountId ? [] : db.query(ANY_STATEMENT, [line.statementAccountId]),
  ]);
  return {
    ...view,
    ties: ties.map(({ count: _count, ...tie }) => ({
      ...tie,
      amount: formatUnits(tie.amount, line.asset),
    })),
    suggestedCode: await lastCodeFor(db, line),
    tieCount: ties[0]?.count ?? 0,
    namedPaymentIds: named.map((payment) => payment.id),
    statementId: unassigned[0]?.id ?? null,
    suggestions: await suggestionsFor(db, rights, line),
  };
}
