import type { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { formatUnits } from '../money/amounts.js';
import { asDay } from '../platform/database/columns.js';
import { firstIdAt } from '../platform/database/ids.js';
import { type Queryable, statement } from '../platform/database/statement.js';
import { type Page, toPage } from '../platform/http/paging.js';
import { planReferenceSeen } from '../rights/rights-in-sql.js';
import type { Rights } from '../rights/rights.js';
import { type JournalQuery, type JournalRowView, partsOfCursor } from './journal.dto.js';

const linesBy = (day: string, condition: string): string => `
  SELECT l.*, ${day} AS date FROM bank_lines l
  WHERE statement_account_id = (SELECT id FROM statement_accounts WHERE (tenant_id, bank_account_id) = ($1, $2))
    AND ${condition} AND (${day}, id) >= ($3::date, $4::uuid) AND ${day} < $6::date
    AND kind = 'entry' AND NOT dismissed AND (open <> 0 OR EXISTS (SELECT FROM ties WHERE line_id = l.id OFFSET 0))
  ORDER BY ${day}, id LIMIT $7 + 1`;

// A payment's ties are added up, since a later return may deal its bookings out in another way.
const ROWS_OF_LINE = `
  SELECT concat('a', payment_id, kind) AS place, kind, sum(amount) AS amount, min(code) AS code, payment_id,
         NULL::uuid AS plan_id, NULL::uuid AS expected_id, NULL AS reference
  FROM ties WHERE line_id = l.id AND payment_id IS NOT NULL GROUP BY payment_id, kind
  UNION ALL
  SELECT concat_ws('.', 'b', booking_id, account, 1000 + number), kind, coalesce((part ->> 'units')::numeric, amount),
         coalesce(part ->> 'code', code), NULL, plan_id, expected_id, CASE WHEN made_by <> 'book' THEN reference END
  FROM ties LEFT JOIN json_array_elements(parts) WITH ORDINALITY AS p (part, number) ON true
  WHERE line_id = l.id AND payment_id IS NULL
  UNION ALL
  SELECT 'c', 'open', l.open, NULL, NULL, NULL, NULL, NULL WHERE l.open <> 0`;

const PAGE = statement<Omit<JournalRowView, 'asset'> & { id: string }>(`
  SELECT concat_ws('_', ${asDay('date')}, line_id, place) AS id, ${asDay('date')} AS date, line_id AS "lineId", r.kind, r.amount, r.code,
         coalesce(p.instruction #>> '{beneficiary,name}', r.counterparty) AS counterparty,
         coalesce(p.instruction ->> 'remittance', p.instruction ->> 'creditorReference', r.text) AS text,
         coalesce(p.instruction ->> 'reference', p.short_id, upper(replace(p.id::text, '-', '')), r.reference,
                  (SELECT reference FROM expected_items WHERE (tenant_id, id) = ($1, r.expected_id)),
                  ${planReferenceSeen('r.plan_id', '$8', '$9')}, r.bank_reference) AS reference,
         coalesce(p.id, (SELECT payment_id FROM own_credits WHERE line_id = r.line_id AND r.kind <> 'open')) AS "paymentId"
  FROM (
    SELECT l.date, l.id AS line_id, l.counterparty, l.text, l.reference AS bank_reference, r.*
    FROM ((${linesBy('booked_on', 'amount IS NOT NULL AND journal_on IS NULL')})
          UNION ALL (${linesBy('journal_on', 'journal_on IS NOT NULL')}) ORDER BY date, id) AS l,
    LATERAL (${ROWS_OF_LINE}) AS r
    WHERE l.id <> $4 OR place COLLATE "C" > $5
    ORDER BY l.date, l.id, place COLLATE "C" LIMIT $7) AS r
  LEFT JOIN LATERAL (SELECT id, short_id, instruction FROM payments WHERE (tenant_id, id) = ($1, r.payment_id) OFFSET 0) AS p ON true
  ORDER BY r.date, line_id, place COLLATE "C"`);

/** The statement, explained: a row for each booking or part that is tied to a line, and one for its open rest. Oldest first. */
export async function listJournal(
  db: Queryable,
  { accounts, payrollsOf }: Rights,
  { tenantId, id, asset }: BankAccount,
  query: JournalQuery,
): Promise<Page<JournalRowView>> {
  const { from = '-infinity', to = 'infinity', limit } = query;
  const start = partsOfCursor(query.cursor) ?? [from, firstIdAt(0), ''];
  const rows = await db.query(PAGE, [tenantId, id, ...start, to, limit + 1, accounts, payrollsOf]);
  return toPage(
    rows,
    query,
    ({ date, lineId, kind, amount, code, counterparty, text, reference, paymentId }) => ({
      date,
      lineId,
      kind,
      amount: formatUnits(amount, asset),
      asset,
      code,
      counterparty,
      text,
      reference,
      paymentId,
    }),
  );
}
