import type { FundingView } from '../../../ledger/ledger.views.js';
import type { OpenItem } from '../../../ledger/open-items/open-item.entity.js';
import { OPEN_ITEM_COLUMNS } from '../../../ledger/open-items/open-items.js';
import { toUnits } from '../../../money/amounts.js';
import { prepared } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { inPieces } from '../../../platform/threads/packed.js';
import { KEPT_NOW, keptNow } from '../../accounts/kept-accounts.js';
import { readLines } from '../../statements/lines/line-store.js';
import { reverseRuleBookings, ruleBookingsOf } from './book-lines.js';
import type { Tie } from './tie.entity.js';
import { addTies, tieOf } from './ties.js';

/** Of `bank_lines`: nothing is tied to it, and no person has taken it over. */
const IS_UNTOUCHED = 'open <> 0 AND amount = open AND NOT by_hand';
const IS_BOOKED_BY_RULE = `open = 0 AND fundings > 0 AND EXISTS (SELECT FROM ties WHERE line_id = bank_lines.id AND rule_id IS NOT NULL OFFSET 0)
  AND NOT EXISTS (SELECT FROM statement_accounts WHERE id = statement_account_id AND coalesce(journal_on, booked_on) <= closed_through OFFSET 0)`;
const WORDS =
  '(ARRAY[bank_lines.end_to_end_id, bank_lines.reference, text, remittance] || other_words)';

type Pair = OpenItem & Pick<Tie, 'lineId' | 'statementAccountId'> & { isBookedByRule: boolean };

const FUNDINGS_OF_LINES = prepared<Pair>(`
  SELECT ${OPEN_ITEM_COLUMNS}, line_id AS "lineId", statement_account_id AS "statementAccountId", open = 0 AS "isBookedByRule"
  FROM unnest($3::uuid[]) WITH ORDINALITY AS wanted (line_id, place),
    LATERAL (SELECT statement_account_id, open, amount AS units, unnest(array_remove(${WORDS}, NULL)) AS quoted
             FROM bank_lines WHERE id = wanted.line_id AND ((${IS_UNTOUCHED}) OR (${IS_BOOKED_BY_RULE})) OFFSET 0) AS l,
    LATERAL (SELECT * FROM open_items WHERE reference = quoted AND kind IN ('deposit', 'withdrawal') OFFSET 0) AS o
  WHERE tenant_id = $1 AND asset = $2 AND amount = units ORDER BY open = 0, place, booking_id`);

// The earliest open line comes first, and then the latest that a rule has booked.
const LINE_OF_FUNDING = prepared<{ id: string; bankAccountId: string }>(`
  SELECT l.id, a.bank_account_id AS "bankAccountId" FROM statement_accounts a, LATERAL (
    SELECT * FROM (
      SELECT id, false AS is_booked, booked_on - date '2000-01-01' AS rank FROM bank_lines
      WHERE statement_account_id = a.id AND open = $4 AND ${IS_UNTOUCHED} AND $5 = ANY (${WORDS})
      FOR NO KEY UPDATE) AS untouched
    UNION ALL
    SELECT booked.* FROM ties t, LATERAL (
      SELECT id, true, date '2000-01-01' - booked_on FROM bank_lines WHERE id = t.line_id AND $5 = ANY (${WORDS})
      FOR NO KEY UPDATE) AS booked
    WHERE t.statement_account_id = a.id AND t.amount = $4 AND t.rule_id IS NOT NULL) AS l
  WHERE a.tenant_id = $1 AND a.asset = $3 AND EXISTS (
    SELECT FROM ${KEPT_NOW} AS k WHERE (k.tenant_id, k.bank_account_id, k.account) = ($1, a.bank_account_id, $2) OFFSET 0)
  ORDER BY is_booked, rank, l.id LIMIT 1`);

/**
 * Ties outstanding deposits and withdrawals to those of a bank account's lines that have their amount
 * and reference. What a rule has booked for such a line is reversed, or the money would count twice.
 */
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
    const chosen = pairs.filter(({ account, lineId, bookingId }) => {
      if (!kept?.has(account) || taken.has(lineId) || taken.has(bookingId)) return false;
      return taken.add(lineId).add(bookingId);
    });
    const bookedIds = chosen.flatMap(({ lineId, isBookedByRule }) =>
      isBookedByRule ? lineId : [],
    );
    const booked = await ruleBookingsOf(tx, await readLines(tx, tenantId, bookedIds));
    await reverseRuleBookings(tx, tenantId, booked, 'funding');
    await addTies(
      tx,
      chosen.map((pair) => tieOf(pair, { ...pair, id: pair.lineId }, 'ids')),
    );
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
