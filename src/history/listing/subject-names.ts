import { asDay } from '../../platform/database/columns.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import { isUuid } from '../../platform/validation/rules.js';
import { isAmong } from '../../rights/rights-in-sql.js';
import type { Rights } from '../../rights/rights.js';

const named = (table: string, name: string): string =>
  `SELECT id::text, ${name} AS name FROM ${table} WHERE tenant_id = $1 AND id = ANY ($2)`;
const BANK_ACCOUNT = "coalesce(label, holder ->> 'name') || ' · ' || asset";
const ofBankAccount = (id: string): string =>
  `(SELECT ${BANK_ACCOUNT} FROM bank_accounts WHERE tenant_id = $1 AND id = ${id})`;

const NAMES = statement<{ id: string; name: string | null }>(
  [
    named('plans', 'reference'),
    named('payments', "instruction #>> '{beneficiary,name}'"),
    named(
      'bank_files f',
      `concat_ws(', ', ${ofBankAccount('f.bank_account_id')}, ${asDay('execution_date')})`,
    ),
    named('bank_accounts', BANK_ACCOUNT),
    named('beneficiaries', "party ->> 'name'"),
    named('people', 'email'),
    named('api_keys', "'...' || last_characters"),
    named('bank_rules', 'text'),
    named('expected_items', 'reference'),
    `SELECT l.id::text, left(coalesce(counterparty, text), 140) FROM bank_lines l JOIN statement_accounts a ON a.id = l.statement_account_id
     WHERE a.tenant_id = $1 AND l.id = ANY ($2) AND ${isAmong('bank_account_id', '$3', 'uuid')}`,
  ].join(' UNION ALL '),
);

/** By id, what each thing is called now. One that has been deleted has its name in its entries. */
export async function subjectNames(
  db: Queryable,
  { tenantId, bankAccountIds }: Rights,
  subjects: string[],
): Promise<Map<string, string | undefined>> {
  const rows = await db.query(NAMES, [
    tenantId,
    [...new Set(subjects.filter(isUuid))],
    bankAccountIds,
  ]);
  return new Map(rows.map(({ id, name }) => [id, name ?? undefined]));
}
