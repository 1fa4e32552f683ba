import type { FundingView } from '../../../ledger/ledger.views.js';
import { openFundings } from '../../../ledger/open-items.js';
import { toUnits } from '../../../money/amounts.js';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { KEPT_NOW, keptNow } from '../../accounts/keeping.js';
import { type Line, readLines } from '../../messages/lines/line-store.js';
import type { Tie } from './tie.entity.js';
import { addTies, tieOf } from './ties.js';

const LINE_OF_FUNDING = prepared<{ id: string }>(`
  SELECT l.id FROM statement_accounts a, LATERAL (
    SELECT id, booked_on FROM bank_lines
    WHERE statement_account_id = a.id AND open = $4 AND open <> 0 AND amount = open AND NOT by_hand
      AND $5 IN (end_to_end_id, reference, text, remittance)
    FOR NO KEY UPDATE) AS l
  WHERE a.tenant_id = $1 AND a.asset = $3 AND EXISTS (
    SELECT FROM ${KEPT_NOW} AS k WHERE (k.tenant_id, k.bank_account_id, k.account) = ($1, a.bank_account_id, $2) OFFSET 0)
  ORDER BY booked_on, l.id LIMIT 1`);

/**
 * Ties outstanding deposits and withdrawals to those of one bank account's lines that have their
 * amount and reference. Returns the lines that are still wholly open.
 */
export async function tieByReference(
  tx: Transaction,
  tenantId: string,
  given: Line[],
): Promise<Line[]> {
  const lines = given.filter(
    ({ open, amount, byHand, kind }) =>
      open === amount && open !== '0' && !byHand && kind === 'entry',
  );
  const references = [...new Set(lines.flatMap(referencesOf))];
  const bankAccountId = lines[0]?.bankAccountId;
  const items = references.length > 0 ? await openFundings(tx, tenantId, references) : [];
  if (!bankAccountId || items.length === 0) return lines;

  const kept = new Set(await keptNow(tx, tenantId, bankAccountId));
  const free = new Map(
    items.filter(({ account }) => kept.has(account)).map((item) => [item.reference, item]),
  );
  const ties: Tie[] = [];
  const left = lines.filter((line) => {
    const candidates = referencesOf(line).map((reference) => free.get(reference));
    const item = candidates.find((one) => one?.asset === line.asset && one.amount === line.amount);
    if (!item) return true;
    free.delete(item.reference);
    ties.push(tieOf(item, line, 'ids'));
    return false;
  });
  await addTies(tx, ties);
  return left;
}

/** The same, for a deposit or withdrawal that comes after its line. */
export async function tieFunding(
  tx: Transaction,
  tenantId: string,
  funding: FundingView,
): Promise<void> {
  const { type, account, asset, reference } = funding;
  const units = toUnits(funding.amount, asset) * (type === 'deposit' ? 1n : -1n);
  const [found] = await tx.query(LINE_OF_FUNDING, [
    tenantId,
    account,
    asset,
    String(units),
    reference,
  ]);
  if (found) await tieByReference(tx, tenantId, await readLines(tx, tenantId, [found.id]));
}

function referencesOf({ endToEndId, reference, text, remittance }: Line): string[] {
  return [endToEndId, reference, text, remittance].filter((value) => value !== null);
}
