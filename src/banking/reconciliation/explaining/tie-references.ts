import type { FundingView } from '../../../ledger/ledger.views.js';
import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { OPEN_ITEM_COLUMNS } from '../../../ledger/open-items/open-items.js';
import { toUnits } from '../../../money/amounts.js';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { inPieces } from '../../../platform/threads/packed.js';
import { KEPT_NOW, keptNow } from '../../accounts/kept-accounts.js';
import type { Tie } from './tie.entity.js';
import { addTies } from './ties.js';

/** Of `bank_lines`: nothing is tied to it, and no person has taken it over. */
const IS_UNTOUCHED = 'open <> 0 AND amount = open AND NOT by_hand';
const REFERENCES = 'ARRAY[end_to_end_id, reference, text, remittance]';

const FUNDINGS_OF_LINES = prepared<OpenItem & Pick<Tie, 'lineId' | 'statementAccountId'>>(`
  SELECT ${OPEN_ITEM_COLUMNS}, line_id AS "lineId", statement_account_id AS "statementAccountId"
  FROM unnest($3::uuid[]) WITH ORDINALITY AS wanted (line_id, place),
    LATERAL (SELECT statement_account_id, open, unnest(array_remove(${REFERENCES}, NULL)) AS quoted
             FROM bank_lines WHERE id = line_id AND ${IS_UNTOUCHED} OFFSET 0) AS l,
    LATERAL (SELECT * FROM open_items WHERE reference = quoted AND kind IN ('deposit', 'withdrawal') OFFSET 0) AS o
  WHERE tenant_id = $1 AND asset = $2 AND amount = open ORDER BY place, booking_id`);

const LINE_OF_FUNDING = prepared<{ id: string; bankAccountId: string }>(`
  SELECT l.id, a.bank_account_id AS "bankAccountId" FROM statement_accounts a, LATERAL (
    SELECT id, booked_on FROM bank_lines
    WHERE statement_account_id = a.id AND open = $4 AND ${IS_UNTOUCHED} AND $5 = ANY (${REFERENCES})
    FOR NO KEY UPDATE) AS l
  WHERE a.tenant_id = $1 AND a.asset = $3 AND EXISTS (
    SELECT FROM ${KEPT_NOW} AS k WHERE (k.tenant_id, k.bank_account_id, k.account) = ($1, a.bank_account_id, $2) OFFSET 0)
  ORDER BY booked_on, l.id LIMIT 1`);

/** Ties outstanding deposits and withdrawals to those of a bank account's lines that have their amount and reference. */
export async function tieByReference(
  tx: Transaction,
  { tenantId, asset, bankAccountId }: { tenantId: string; asset: string; bankAccountId: string },
  lineIds: string[],
): Promise<void> {
  let kept: Set<string> | undefined;
  for (const piece of inPieces(lineIds)) {
    const pairs = await tx.query(FUNDINGS_OF_LINES, [tenantId, asset, piece]);
    if (pairs.length === 0) continue;
    kept ??= new Set(await keptNow(tx, tenantId, bankAccountId));
    const taken = new Set<string>();
    const ties: Tie[] = [];
    for (const pair of pairs) {
      if (!kept.has(pair.account) || taken.has(pair.lineId) || taken.has(pair.bookingId)) continue;
      taken.add(pair.lineId).add(pair.bookingId);
      ties.push({ ...pair, madeBy: 'ids' });
    }
    await addTies(tx, ties);
  }
}

/** The same, for a deposit or withdrawal that comes after its line. */
export async function tieFunding(
  tx: Transaction,
  tenantId: string,
  funding: FundingView,
): Promise<void> {
  const { type, account, asset, reference } = funding;
  const units = String(toUnits(funding.amount, asset) * (type === 'deposit' ? 1n : -1n));
  const [line] = await tx.query(LINE_OF_FUNDING, [tenantId, account, asset, units, reference]);
  if (line)
    await tieByReference(tx, { tenantId, asset, bankAccountId: line.bankAccountId }, [line.id]);
}
