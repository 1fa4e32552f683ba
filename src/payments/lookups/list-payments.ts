import { parseUnits } from '../../money/amounts.js';
import { ASSETS } from '../../money/assets.js';
import { anyAmount, assetCode } from '../../money/money-rules.js';
import { type Queryable, type SqlValue, statement } from '../../platform/database/statement.js';
import { BomField } from '../../platform/http/csv.js';
import { type Page, PageQuery, toPage } from '../../platform/http/paging.js';
import { Field } from '../../platform/validation/field.js';
import { calendarDate, instant, oneOf, text, uuid } from '../../platform/validation/rules.js';
import { isAmong, newestOfEach, showsPayees } from '../../rights/rights-in-sql.js';
import type { Rights } from '../../rights/rights.js';
import { asShortId, fromBankId } from '../bank-ids.js';
import { INSTRUCTED_AMOUNT, INSTRUCTED_ASSET } from '../instructed.js';
import { PAYMENT_COLUMNS } from '../payment-queries.js';
import { PAYMENT_STATUSES, type PaymentStatus } from '../payment-states.js';
import type { Payment } from '../payment.entity.js';
import { type PaymentView, viewPayment } from '../payments.views.js';
import { searchForms } from './search-forms.js';

export class ListPaymentsQuery extends PageQuery {
  @BomField() bom?: string;
  @Field(oneOf(PAYMENT_STATUSES), { optional: true }) status?: PaymentStatus;
  @Field(uuid, { optional: true }) planId?: string;
  @Field(oneOf(['true', 'false']), { optional: true }) needsAttention?: 'true' | 'false';
  @Field(text(255), {
    optional: true,
    description: "Part of a name, number, remittance, end-to-end id or plan's reference.",
  })
  q?: string;
  @Field(assetCode, { optional: true }) asset?: string;
  @Field(anyAmount, { optional: true, description: 'Exactly this much, in any currency.' })
  amount?: string;
  @Field(calendarDate, { optional: true, description: 'With this execution date, or a later one.' })
  dueFrom?: string;
  @Field(calendarDate, { optional: true, description: 'With an execution date before this.' })
  dueTo?: string;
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
  AND ($7::text IS NULL OR ${INSTRUCTED_ASSET} = $7)
  AND ($8::uuid IS NULL OR p.bank_account_id = $8)
  AND ($9::uuid IS NULL OR p.file_id = $9
       AND p.plan_id = (SELECT plan_id FROM bank_files WHERE tenant_id = $1 AND id = $9))
  AND ($10::timestamptz IS NULL OR p.created_at >= $10)
  AND ($11::timestamptz IS NULL OR p.created_at < $11)
  AND ($12::boolean IS NULL OR p.status <> 'cancelled')
  AND ${isAmong('p.account', '$13')}
  AND ($14::date IS NULL OR p.execution_date >= $14) AND ($15::date IS NULL OR p.execution_date < $15)
  AND ($16::numeric[] IS NULL OR ${INSTRUCTED_AMOUNT} = ANY ($16) AND ${INSTRUCTED_ASSET} || ${INSTRUCTED_AMOUNT} = ANY ($17::text[]))`;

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
  WHERE ${FILTERS} AND l.search_text LIKE ANY ($18) AND (${showsPayees('p.plan_id', '$19')} OR p.id = $20 OR p.short_id = $21)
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
    query.dueFrom ?? null,
    query.dueTo ?? null,
    ...(query.amount === undefined ? [null, null] : inEachAsset(query.amount)),
  ];
  const rows = await (q === undefined
    ? db.query(to ? LIST_UNTIL : accounts ? LIST_OWN : LIST, values)
    : db.query(SEARCH, [
        ...values,
        searchForms(q).map((form) => `%${form}%`),
        payrollsOf,
        fromBankId(q) ?? null,
        asShortId(q) ?? null,
      ]));
  return toPage(rows, query, viewPayment);
}

/** Amounts are stored in minor units. The first list rules most payments out at little cost. */
function inEachAsset(amount: string): [units: string[], withAssets: string[]] {
  const found = ASSETS.flatMap(({ code }) => {
    const units = parseUnits(amount, code);
    return units === undefined ? [] : { code, units: String(units) };
  });
  return [
    [...new Set(found.map(({ units }) => units))],
    found.map(({ code, units }) => code + units),
  ];
}
