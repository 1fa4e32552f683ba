import { formatUnits } from '../../../money/amounts.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import {
  AFTER_EVERY_ID,
  type Page,
  type PageQuery,
  toPage,
} from '../../../platform/http/paging.js';
import type { BankAccount } from '../../accounts/bank-account.entity.js';
import { keptNow } from '../../accounts/kept-accounts.js';
import type { OutstandingView } from './report.views.js';

/**
 * Of `open_items o`, where $2 is the ledger accounts kept at the bank account. A transfer between two
 * of them is on no statement, and its sides cancel out.
 */
export const IS_OUTSTANDING = `NOT (o.other_account = ANY ($2) AND EXISTS (
  SELECT FROM open_items WHERE (tenant_id, account, asset, booking_id) = (o.tenant_id, o.other_account, o.asset, o.booking_id) OFFSET 0))`;

/**
 * What each ledger account brought here that other bank accounts' lines explain, or took away that
 * this one's do. $1 to $4 are the tenant, the ledger accounts kept, the asset and the bank account.
 */
export const MOVES = `
  SELECT account, sum(CASE WHEN account = ANY ($2) THEN amount ELSE -amount END) AS amount
  FROM tied_totals t JOIN statement_accounts a ON a.id = t.statement_account_id
  WHERE t.tenant_id = $1 AND a.asset = $3 AND (a.bank_account_id = $4) <> (account = ANY ($2))
  GROUP BY account`;

// A move has no booking, and takes its place in the list from its ledger account's id.
const PAGE = statement<OutstandingView & { id: string }>(`
  SELECT booking_id AS id, booking_id AS "bookingId", kind, account, amount, payment_id AS "paymentId",
         plan_id AS "planId", created_at AS "createdAt",
         coalesce(reference, (SELECT reference FROM plans WHERE (tenant_id, id) = ($1, plan_id))) AS reference,
         (SELECT instruction -> 'beneficiary' ->> 'name' FROM payments WHERE (tenant_id, id) = ($1, payment_id)) AS counterparty
  FROM (SELECT o.* FROM unnest($2::text[]) AS kept, LATERAL (
          SELECT * FROM open_items o
          WHERE tenant_id = $1 AND account = kept AND asset = $3 AND booking_id < $5 AND ${IS_OUTSTANDING}
          ORDER BY booking_id DESC LIMIT $6) AS o
        ORDER BY booking_id DESC LIMIT $6) AS newest
  UNION ALL
  SELECT id, NULL, 'move', account, amount, NULL, NULL, NULL, account, NULL
  FROM (${MOVES}) AS moves JOIN accounts ON (tenant_id, name) = ($1, account) WHERE amount <> 0 AND id < $5
  ORDER BY id DESC LIMIT $6`);

/** What makes up `notOnStatement` and `bookOnly`, newest first. */
export async function listOutstanding(
  db: Queryable,
  { tenantId, id, asset }: BankAccount,
  query: PageQuery,
): Promise<Page<OutstandingView>> {
  const kept = await keptNow(db, tenantId, id);
  const rows = await db.query(PAGE, [
    tenantId,
    kept,
    asset,
    id,
    query.cursor ?? AFTER_EVERY_ID,
    query.limit + 1,
  ]);
  return toPage(
    rows,
    query,
    ({
      bookingId,
      kind,
      account,
      amount,
      paymentId,
      planId,
      reference,
      counterparty,
      createdAt,
    }) => ({
      bookingId,
      kind,
      account,
      amount: formatUnits(amount, asset),
      paymentId,
      planId,
      reference,
      counterparty,
      createdAt,
    }),
  );
}
