import type { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { formatUnits } from '../money/amounts.js';
import { asDay } from '../platform/database/columns.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { Refusal } from '../platform/errors/refusal.js';
import type { ClosingView } from './journal.dto.js';

const MAX_LISTED = 1000;

const sumOf = (lines: string): string =>
  `(SELECT coalesce(sum(amount), 0) FROM bank_lines WHERE ${lines} AND NOT dismissed)`;
const shownBy = (pages: string, days: string): string => `
  SELECT unnest(line_ids) FROM statement_pages p JOIN page_entries e ON e.page_id = p.id
  WHERE p.statement_account_id = a.id AND ${pages} AND ${days}`;

// A bank may date an entry outside its statement's days. `misdated` is what such lines make of the gap.
const FIGURES = statement<Omit<ClosingView, 'ready'> & { misdated: string | null }>(`
  SELECT (SELECT ${asDay('max(closing_date)')} FROM bank_statements WHERE statement_account_id = a.id) AS "asOf",
         s.closing - a.line_total + ${sumOf("statement_account_id = a.id AND amount IS NOT NULL AND kind = 'entry' AND booked_on > s.day")} AS "statementGaps",
         ${sumOf(`id IN (${shownBy('p.day <= s.day', 'e.day > s.day')})`)}
           - ${sumOf(`id IN (${shownBy('p.day > s.day AND p.opening_date >= s.day', 'e.day <= s.day')}
                             EXCEPT ${shownBy('p.day <= s.day', 'e.day >= (SELECT min(first_day) FROM statement_pages WHERE statement_account_id = a.id AND day > s.day)')})`)} AS misdated,
         EXISTS (SELECT FROM bank_statements WHERE statement_account_id = a.id AND awaits_pages AND day <= coalesce(s.day, 'infinity')) AS "awaitsPages",
         ARRAY(SELECT id::text FROM bank_lines WHERE statement_account_id = a.id AND open <> 0 AND coalesce(journal_on, booked_on) <= $3
               ORDER BY booked_on, id LIMIT ${MAX_LISTED}) AS "openLines",
    (SELECT count(*)::int FROM bank_lines l WHERE statement_account_id = a.id AND amount IS NOT NULL AND kind = 'entry'
      AND booked_on <= $3
      AND (booked_on > coalesce(a.closed_through, '-infinity') OR journal_on IS NOT NULL)
      AND coalesce(journal_on, booked_on) BETWEEN coalesce(a.closed_through + 1, '-infinity') AND $3
      AND EXISTS (SELECT FROM ties WHERE line_id = l.id AND code IS NULL AND parts IS NULL OFFSET 0)) AS "uncodedCount"
  FROM statement_accounts a LEFT JOIN LATERAL (
    SELECT closing, day FROM bank_statements WHERE statement_account_id = a.id AND closing IS NOT NULL AND day >= $3
    ORDER BY day, position DESC LIMIT 1) AS s ON true
  WHERE (a.tenant_id, a.bank_account_id) = ($1, $2)`);

/** What stands between the bank account and a journal that is closed through the day. */
export async function obstaclesToClosing(
  db: Queryable,
  { tenantId, id, asset }: BankAccount,
  through: string,
): Promise<ClosingView> {
  const [figures] = await db.query(FIGURES, [tenantId, id, through]);
  const {
    asOf = null,
    statementGaps = null,
    misdated,
    awaitsPages = false,
    openLines = [],
    uncodedCount = 0,
  } = figures ?? {};
  const gap = statementGaps === misdated ? '0' : statementGaps;
  return {
    ready: gap === '0' && !awaitsPages && openLines.length === 0,
    asOf,
    statementGaps: gap && formatUnits(gap, asset),
    awaitsPages,
    openLines,
    uncodedCount,
  };
}

export function notReconciled(
  { asOf, statementGaps, awaitsPages, openLines }: ClosingView,
  through: string,
): Refusal {
  const causes = [
    statementGaps === null && `no statement has a closing balance of ${through} or later`,
    /[1-9]/.test(statementGaps ?? '') && `the statements leave a gap of ${statementGaps}`,
    awaitsPages && 'a statement lacks a page',
    openLines.length > 0 &&
      `${openLines.length}${openLines.length === MAX_LISTED ? ' or more' : ''} of its lines ${openLines.length === 1 ? 'is' : 'are'} open`,
  ];
  return new Refusal(
    'period_not_reconciled',
    `The period cannot be closed: ${causes.filter(Boolean).join('; ')}.`,
    { openLines, statementGaps, asOf },
  );
}
