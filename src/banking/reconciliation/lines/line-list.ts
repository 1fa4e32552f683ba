import { formatUnits } from '../../../money/amounts.js';
import { searchPattern } from '../../../payments/lookups/search-forms.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import { notFound } from '../../../platform/errors/refusal.js';
import {
  AFTER_EVERY_ID,
  type Page,
  onlyPage,
  toPage,
  withinPageSize,
} from '../../../platform/http/paging.js';
import { versionOf } from '../../../platform/http/version.js';
import { isAmong, lineShowsParty } from '../../../rights/rights-in-sql.js';
import type { Rights } from '../../../rights/rights.js';
import { LINE_COLUMNS, type Line } from '../../statements/lines/line-store.js';
import type { LinesQuery } from './lines.dto.js';
import type { LineView } from './lines.views.js';

const DAY_MS = 86_400_000;
const LAST_DAY = '9999-12-31';

type Row = Line &
  Pick<LineView, 'paymentIds' | 'bookedTo' | 'secondDebitOf' | 'ruleId' | 'ruleText'>;

const RULE =
  '(SELECT rule_id FROM ties WHERE line_id = l.id AND rule_id IS NOT NULL AND expected_id IS NULL AND l.fundings > 0 LIMIT 1)';

const COLUMNS = `${LINE_COLUMNS},
  ARRAY(SELECT DISTINCT payment_id FROM ties WHERE line_id = l.id AND payment_id IS NOT NULL ORDER BY 1) AS "paymentIds",
  ARRAY(SELECT DISTINCT account FROM ties WHERE line_id = l.id AND made_by = 'book' ORDER BY 1) AS "bookedTo",
  ${RULE} AS "ruleId", (SELECT text FROM bank_rules WHERE (tenant_id, id) = (a.tenant_id, ${RULE})) AS "ruleText",
  ARRAY(SELECT DISTINCT payment_id FROM evidence e
        WHERE l.open < 0 AND line_id = l.id AND evidence ->> 'says' = 'debit' AND EXISTS (
          SELECT FROM ties WHERE payment_id = e.payment_id AND kind = 'settlement'
            AND (line_id <> l.id OR e.evidence ->> 'repeat' IS NOT NULL)
          UNION ALL
          SELECT FROM evidence first JOIN bank_lines f ON f.id = first.line_id
          WHERE (first.file_id, first.payment_id) = (e.file_id, e.payment_id) AND first.evidence ->> 'says' = 'debit'
            AND f.statement_account_id = l.statement_account_id AND (f.booked_on, f.id) < (l.booked_on, l.id) AND f.open <> 0
            AND NOT EXISTS (SELECT FROM ties WHERE payment_id = e.payment_id AND kind = 'settlement'))
        ORDER BY 1) AS "secondDebitOf"`;

const ONE = statement<Row>(`
  SELECT ${COLUMNS} FROM bank_lines l JOIN statement_accounts a ON a.id = l.statement_account_id
  WHERE a.tenant_id = $1 AND l.id = $2`);

const OF_PAYMENT = `id = ANY (ARRAY(
  SELECT line_id FROM ties WHERE payment_id = $10
  UNION SELECT line_id FROM payments p JOIN evidence e ON (e.file_id, e.payment_id) = (p.file_id, p.id)
  WHERE p.tenant_id = $1 AND p.id = $10))`;

// Each account's newest come off its own index, and only then are they merged.
const PAGE = statement<Row>(
  withinPageSize(`
  SELECT ${COLUMNS} FROM (
    SELECT l.* FROM statement_accounts a, LATERAL (
      SELECT * FROM bank_lines
      WHERE statement_account_id = a.id AND amount IS NOT NULL AND (booked_on, id) < ($3::date, $4::uuid)
        AND booked_on >= $6::date AND booked_on < $7::date
        AND ($8::text IS NULL OR ($8 = 'true' AND open <> 0) OR ($8 = 'false' AND open = 0))
        AND ($9::text IS NULL OR concat_ws(E'\\n', reference, end_to_end_id) ~ $9
               OR concat_ws(E'\\n', counterparty, text) ~ $9 AND ${lineShowsParty('bank_lines', '$12')})
        AND ($10::uuid IS NULL OR ${OF_PAYMENT})
      ORDER BY booked_on DESC, id DESC LIMIT $5) AS l
    WHERE a.tenant_id = $1 AND ($2::uuid IS NULL OR a.bank_account_id = $2) AND ${isAmong('a.bank_account_id', '$11', 'uuid')}
    ORDER BY booked_on DESC, l.id DESC LIMIT $5) AS l
  JOIN statement_accounts a ON a.id = l.statement_account_id
  ORDER BY l.booked_on DESC, l.id DESC`),
);

export async function viewLine(db: Queryable, tenantId: string, id: string): Promise<LineView> {
  const [row] = await db.query(ONE, [tenantId, id]);
  if (!row) throw notFound('line');
  return toView(row);
}

/** The latest booking day first. */
export async function listLines(
  db: Queryable,
  { tenantId, bankAccountIds, payrollsOf }: Rights,
  query: LinesQuery,
): Promise<Page<LineView>> {
  const { bankAccountId = null, open = null, paymentId = null, q, limit } = query;
  const [day = LAST_DAY, id = AFTER_EVERY_ID] = query.cursor?.split('_') ?? [];
  const [from, to] = [dayFrom(query.from) ?? '-infinity', dayFrom(query.to) ?? 'infinity'];
  const pattern = q && searchPattern(q);
  if (q && !pattern) return onlyPage([]);
  const values = [
    tenantId,
    bankAccountId,
    day,
    id,
    limit + 1,
    from,
    to,
    open,
    pattern ?? null,
    paymentId,
    bankAccountIds,
    payrollsOf,
  ];
  return toPage(
    await db.query(PAGE, values),
    query,
    toView,
    (line) => `${line.bookedOn}_${line.id}`,
  );
}

/** The first day that begins at or after the time. */
function dayFrom(time: Date | undefined): string | undefined {
  const day = time && new Date(Math.ceil(time.getTime() / DAY_MS) * DAY_MS);
  return day && (day.getUTCFullYear() > 9999 ? LAST_DAY : day.toISOString().slice(0, 10));
}

function toView(line: Row): LineView {
  const { asset } = line;
  return {
    lineId: line.id,
    bankAccountId: line.bankAccountId,
    kind: line.kind,
    bookedOn: line.bookedOn,
    valueDate: line.valueDate,
    asset,
    amount: formatUnits(line.amount, asset),
    open: formatUnits(line.open, asset),
    dismissed: line.dismissed,
    closed: line.isClosed,
    journalDate: line.journalOn ?? line.bookedOn,
    counterparty: line.counterparty,
    counterpartyAccount: line.counterpartyAccount,
    text: line.text,
    bankReference: line.reference,
    endToEndId: line.endToEndId,
    reason: line.reason,
    paymentIds: line.paymentIds,
    secondDebitOf: line.secondDebitOf,
    bookedTo: line.bookedTo,
    ruleId: line.ruleId,
    ruleText: line.ruleText,
    note: line.note,
    version: versionOf([line.id, line.open, line.dismissed, line.fundings, line.paymentIds]),
  };
}
