import { assetCode } from '../../money/money-rules.js';
import { type Queryable, type SqlValue, statement } from '../../platform/database/statement.js';
import { type Page, PageQuery, toPage } from '../../platform/http/paging.js';
import { Field } from '../../platform/validation/field.js';
import { instant, oneOf, text, uuid } from '../../platform/validation/rules.js';
import { isAmong, newestOfEach, showsPayees } from '../../rights/rights-in-sql.js';
import type { Rights } from '../../rights/rights.js';
import { fromBankId } from '../bank-ids.js';
import { PAYMENT_COLUMNS } from '../payment-queries.js';
import { PAYMENT_STATUSES, type PaymentStatus } from '../payment-states.js';
import type { Payment } from '../payment.entity.js';
import { type PaymentView, viewPayment } from '../payments.views.js';
import { folded } from './folded.js';

export class ListPaymentsQuery extends PageQuery {
  @Field(oneOf(PAYMENT_STATUSES), { optional: true }) status?: PaymentStatus;
  @Field(uuid, { optional: true }) planId?: string;
  @Field(oneOf(['true', 'false']), { optional: true }) needsAttention?: 'true' | 'false';
  @Field(text(255), {
    optional: true,
    description: "Part of a name, number, remittance, end-to-end id or plan's reference.",
  })
  q?: string;
  @Field(assetCode, { optional: true }) asset?: string;
  @Field(uuid, { optional: true }) bankAccountId?: string;
  @Field(uuid, { optional: true }) fileId?: string;
  @Field(oneOf(['false']), {
    optional: true,
    description: 'Leaves out the cancelled ones, which have left their files.',
  })
  cancelled?: 'false';
  @Field(instant, { optional: true, description: 'Executed at or after this.' }) from?: Date;
  @Field(instant, { optional: true, description: 'Executed before this.' }) to?: Date;
}

// A filter that is not given is null, and PostgreSQL drops it before it plans the query.
const FILTERS = `
  p.tenant_id = $1
  AND ($4::text IS NULL OR p.status = $4)
  AND ($5::uuid IS NULL OR p.plan_id = $5)
  AND ($6::boolean IS NULL OR (p.attention IS NOT NULL) = $6)
  AND ($7::text IS NULL OR p.asset = $7)
  AND ($8::uuid IS NULL OR p.bank_account_id = $8)
  AND ($9::uuid IS NULL OR p.file_id = $9
       AND p.plan_id = (SELECT plan_id FROM bank_files WHERE tenant_id = $1 AND id = $9))
  AND ($10::timestamptz IS NULL OR p.created_at >= $10)
  AND ($11::timestamptz IS NULL OR p.created_at < $11)
  AND ($12::boolean IS NULL OR p.status <> 'cancelled')
  AND ${isAmong('p.account', '$13')}`;

const newest = (condition: string): string => `
  SELECT ${PAYMENT_COLUMNS} FROM payments p
  WHERE ${FILTERS} AND ${condition} AND ($3::uuid IS NULL OR p.id < $3) ORDER BY p.id DESC LIMIT $2`;
const LIST = statement<Payment>(newest('true'));
const LIST_OWN = statement<Payment>(
  newestOfEach('$13', newest('p.account = own'), 'id DESC', '$2'),
);
// In order of id, the first row would be found only after passing every payment made since.
const LIST_UNTIL = statement<Payment>(`
  SELECT ${PAYMENT_COLUMNS} FROM payments p
  WHERE ${FILTERS} AND ($3::uuid IS NULL OR (p.created_at, p.id) < (
    (SELECT created_at FROM payments WHERE tenant_id = $1 AND id = $3), $3))
  ORDER BY p.created_at DESC, p.id DESC LIMIT $2`);

// A payment whose payee is withheld is found only by its whole end-to-end id.
const SEARCH = statement<Payment>(`
  SELECT ${PAYMENT_COLUMNS}
  FROM payment_lookups l JOIN payments p ON (p.tenant_id, p.id) = (l.tenant_id, l.payment_id)
  WHERE ${FILTERS} AND l.search_text LIKE ANY ($14) AND (${showsPayees('p.plan_id', '$15')} OR p.id = $16)
    AND ($3::uuid IS NULL OR l.payment_id < $3 AND p.id < $3)
  ORDER BY p.id DESC LIMIT $2`);

export async function listPayments(
  db: Queryable,
  { tenantId, accounts, payrollsOf }: Rights,
  query: ListPaymentsQuery,
): Promise<Page<PaymentView>> {
  const { cursor, status, planId, needsAttention, asset, bankAccountId, fileId, from, to, q } =
    query;
  const filters = [
    cursor,
    status,
    planId,
    needsAttention,
    asset,
    bankAccountId,
    fileId,
    from,
    to,
    query.cancelled,
  ];
  const values: SqlValue[] = [
    tenantId,
    query.limit + 1,
    ...filters.map((value) => value ?? null),
    accounts,
  ];
  const rows = await (q === undefined
    ? db.query(to ? LIST_UNTIL : accounts ? LIST_OWN : LIST, values)
    : db.query(SEARCH, [...values, patternsOf(q), payrollsOf, fromBankId(q) ?? null]));
  return toPage(rows, query, viewPayment);
}

/** Numbers and references are stored without the spaces that people type in them. */
function patternsOf(search: string): string[] {
  // A stray accent folds to nothing, which would match everything.
  const text = folded(search) || search;
  const spellings = new Set([text, /\d/.test(text) ? text.replaceAll(' ', '') : text]);
  return [...spellings].map((spelling) => `%${spelling.replace(/[\\%_]/g, '\\$&')}%`);
}
