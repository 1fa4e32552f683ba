import { IsNull } from 'typeorm';
import { statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import { WITHIN_DAYS } from '../rules/awaited-amounts.js';
import { bookLinesUnasked, reverseRuleBookings, ruleBookingsOf } from '../ties/book-lines.js';
import { unclaimedLines } from '../ties/unclaimed-lines.js';
import { ExpectedItem } from './expected-item.entity.js';
import { itemsByLine } from './fitting-lines.js';

// Untouched lines, and those that only a rule has booked, since an expected item comes before a rule in either order.
const CANDIDATES = statement<{ id: string }>(`
  SELECT l.id FROM statement_accounts a JOIN bank_lines l ON l.statement_account_id = a.id
  WHERE (a.tenant_id, a.bank_account_id) = ($1, $2) AND l.open = ANY ($3) AND l.open <> 0 AND l.open = l.amount AND l.kind = 'entry'
  UNION
  SELECT l.id FROM statement_accounts a JOIN ties t ON t.statement_account_id = a.id JOIN bank_lines l ON l.id = t.line_id
  WHERE (a.tenant_id, a.bank_account_id) = ($1, $2) AND t.amount = ANY ($3) AND t.rule_id IS NOT NULL AND t.expected_id IS NULL
    AND l.booked_on >= $4::date - ${WITHIN_DAYS}`);

/**
 * Books each line that fits just one open item, which fits no other line, if either is among the `newIds`.
 * Gives the lines that fit any item, which no rule may book.
 */
export async function bookExpected(
  tx: Transaction,
  tenantId: string,
  bankAccountId: string,
  newIds: ReadonlySet<string>,
): Promise<Set<string>> {
  const items = await tx.find(ExpectedItem, {
    where: { tenantId, bankAccountId, lineId: IsNull() },
    order: { date: 'ASC' },
  });
  if (!items[0]) return new Set();
  const amounts = [...new Set(items.map(({ amount }) => amount))];
  const candidates = await tx.query(CANDIDATES, [tenantId, bankAccountId, amounts, items[0].date]);
  const fitting = itemsByLine(
    await unclaimedLines(
      tx,
      tenantId,
      candidates.map(({ id }) => id),
    ),
    items,
  );
  const linesOf = groupBy([...fitting.values()].flat(), ({ id }) => id);
  const orders = [...fitting].flatMap(([line, [item, another]]) => {
    if (
      !item ||
      another ||
      linesOf.get(item.id)?.length !== 1 ||
      !(newIds.has(item.id) || newIds.has(line.id))
    )
      return [];
    const { id, account, code } = item;
    return { line, account, code, ruleId: id, expectedId: id, cause: { expectedId: id } };
  });
  await reverseRuleBookings(
    tx,
    tenantId,
    await ruleBookingsOf(
      tx,
      orders.map(({ line }) => line),
    ),
    'expected',
  );
  await bookLinesUnasked(tx, tenantId, orders);
  return new Set([...fitting.keys()].map(({ id }) => id));
}
