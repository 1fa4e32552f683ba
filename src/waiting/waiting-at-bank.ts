import { In } from 'typeorm';
import { BankFile } from '../banking/files/bank-file.entity.js';
import { payersOfFiles } from '../banking/files/file-versions.js';
import { viewFile } from '../banking/files/files.views.js';
import type { Caller } from '../identity/caller.js';
import { formatTotals } from '../money/amounts.js';
import { PAID_AGAIN } from '../payments/lookups/replacements.js';
import { PAYMENT_COLUMNS } from '../payments/payment-queries.js';
import type { Payment } from '../payments/payment.entity.js';
import { viewPayment } from '../payments/payments.views.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { isOnHold } from '../platform/hold/hold.js';
import { isAmong, isOwnPlan, showsPayees } from '../rights/rights-in-sql.js';
import { FIRST_FEW, RECENT_DAYS, type WaitingView, counted } from './waiting.views.js';

type Counted<Row> = Row & { count: number };

const NEEDING_ATTENTION = statement<Counted<Payment>>(`
  SELECT ${PAYMENT_COLUMNS}, count(*) OVER ()::int FROM payments p
  WHERE tenant_id = $1 AND attention IS NOT NULL AND ${isAmong('account', '$2')} ORDER BY id LIMIT ${FIRST_FEW}`);

// A flagged one is in doubt, and must not be paid again yet.
const CAME_BACK = statement<Counted<Payment>>(`
  SELECT ${PAYMENT_COLUMNS}, count(*) OVER ()::int
  FROM refunds r JOIN payments p ON (p.tenant_id, p.id) = ($1, r.payment_id)
    JOIN plans ON (plans.tenant_id, plans.id) = ($1, p.plan_id)
    JOIN payment_lookups l ON (l.tenant_id, l.payment_id) = ($1, p.id)
  WHERE r.tenant_id = $1 AND r.at > now() - interval '${RECENT_DAYS} days' AND $2 IN (plans.created_by, plans.owned_by)
    AND ${isAmong('p.account', '$3')} AND p.status IN ('rejected', 'returned') AND p.attention IS NULL AND NOT EXISTS (SELECT FROM ${PAID_AGAIN})
  ORDER BY r.at DESC, p.id LIMIT ${FIRST_FEW}`);

const TO_RELEASE = statement<Counted<{ id: string }>>(`
  SELECT id, count(*) OVER ()::int FROM bank_files
  WHERE tenant_id = $1 AND status = 'queued' AND NOT is_held AND (connection IS NULL OR last_error IS NOT NULL)
    AND ${isOwnPlan('plan_id', '$2')} AND ${showsPayees('bank_files.plan_id', '$3')}
  ORDER BY execution_date, id LIMIT ${FIRST_FEW}`);

const HELD = statement<Pick<BankFile, 'totals'>>(
  `SELECT totals FROM bank_files WHERE tenant_id = $1 AND stopped_by IS NULL AND (is_held OR $2) AND ${isOwnPlan('plan_id', '$3')}`,
);

const COUNTS = statement<Record<'openLines' | 'unmatchedItems' | 'unassignedStatements', number>>(`
  SELECT (SELECT count(*)::int FROM statement_accounts a JOIN bank_lines ON statement_account_id = a.id
          WHERE tenant_id = $1 AND open <> 0 AND ${isAmong('bank_account_id', '$2', 'uuid')}) AS "openLines",
         (SELECT count(*)::int FROM unmatched_items
          WHERE tenant_id = $1 AND matched_payment_id IS NULL AND NOT is_line AND dismissed_at IS NULL AND $2 IS NULL) AS "unmatchedItems",
         (SELECT count(*)::int FROM statement_accounts a JOIN bank_statements ON statement_account_id = a.id
          WHERE tenant_id = $1 AND bank_account_id IS NULL AND $2 IS NULL
        AND (EXISTS (SELECT FROM bank_lines WHERE statement_account_id = a.id AND open <> 0)
          OR NOT EXISTS (SELECT FROM bank_lines WHERE statement_account_id = a.id AND dismissed))) AS "unassignedStatements"`);

type AtBank = Omit<
  WaitingView,
  'toApprove' | 'toExecute' | 'ownDrafts' | 'turnedDown' | 'proposals' | 'ownProposals' | 'toVerify'
>;

/** The payments, files and bank's messages that wait for a person. */
export async function waitingAtBank(tx: Transaction, caller: Caller): Promise<AtBank> {
  const { tenantId, actor, accounts, bankAccountIds, payrollsOf } = caller;
  const onHold = await isOnHold(tx);
  const [inDoubt, cameBack, toRelease, held, [counts]] = await Promise.all([
    tx.query(NEEDING_ATTENTION, [tenantId, accounts]),
    tx.query(CAME_BACK, [tenantId, actor.id, accounts]),
    onHold ? [] : tx.query(TO_RELEASE, [tenantId, accounts, payrollsOf]),
    tx.query(HELD, [tenantId, onHold, accounts]),
    tx.query(COUNTS, [tenantId, bankAccountIds]),
  ]);
  const fileIds = toRelease.map(({ id }) => id);
  const files = await tx.find(BankFile, {
    where: { tenantId, id: In(fileIds) },
    order: { executionDate: 'ASC', id: 'ASC' },
  });
  const payers = await payersOfFiles(tx, tenantId, fileIds);
  const heldMoney = held.flatMap(({ totals }) =>
    Object.entries(totals).map(([asset, units]) => ({ asset, units: BigInt(units) })),
  );
  return {
    needingAttention: counted(inDoubt, viewPayment),
    cameBack: counted(cameBack, viewPayment),
    toRelease: {
      count: toRelease[0]?.count ?? 0,
      first: files.map((file) => viewFile(file, onHold, payers)),
    },
    held: { count: held.length, totals: formatTotals(heldMoney) },
    openLines: { count: counts?.openLines ?? 0 },
    unmatchedItems: { count: counts?.unmatchedItems ?? 0 },
    unassignedStatements: { count: counts?.unassignedStatements ?? 0 },
  };
}
