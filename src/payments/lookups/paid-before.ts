import type { Party } from '../../parties/party.js';
import { type Queryable, type Statement, prepared } from '../../platform/database/statement.js';
import { isAmong, showsPayees } from '../../rights/rights-in-sql.js';
import type { Rights } from '../../rights/rights.js';
import type { PaymentStatus } from '../payment-states.js';
import type { PayeeKeys } from './lookup-keys.js';

export type Payee = Pick<PayeeKeys, 'accountKey' | 'nameKey'> & { asset: string };

/** What the tenant has paid to a payee. Rejected, returned and cancelled payments do not count. */
export interface PaidBefore {
  isAccountPaid: boolean;
  isNamePaidAtAccount: boolean;
  /** The latest payment to the name, at any account. */
  latestToName: { beneficiary: Party; status: PaymentStatus } | null;
  /** The most ever paid in the currency. */
  largestToAccount: string | null;
  largestToName: string | null;
}

// Each use is one descent of an index, however many payments the tenant has made or cancelled.
const firstPaid = (value: string, condition: string, order: string): string => `(
  SELECT ${value} FROM (SELECT * FROM payment_lookups WHERE is_live AND ${condition} ORDER BY ${order} OFFSET 0) AS l,
  LATERAL (SELECT * FROM payments WHERE tenant_id = $1 AND id = l.payment_id OFFSET 0) AS p
  WHERE p.status NOT IN ('rejected', 'returned', 'cancelled') AND ${isAmong('p.account', '$3')} AND ${showsPayees('p.plan_id', '$4')} LIMIT 1)`;

const PAYEES =
  'json_to_recordset($2) AS s (key text, "accountKey" uuid, "nameKey" uuid, asset text)';
const [TO_ACCOUNT, TO_NAME] = ['account_key = s."accountKey"', 'name_key = s."nameKey"'];
type Facts = Partial<PaidBefore> & { key: string };

const OF_ACCOUNTS = prepared<Facts>(`
  SELECT key, ${firstPaid('true', TO_ACCOUNT, 'asset')} IS NOT NULL AS "isAccountPaid",
    ${firstPaid('l.amount', `${TO_ACCOUNT} AND asset = s.asset`, 'amount DESC')} AS "largestToAccount"
  FROM ${PAYEES}`);

const OF_NAMES = prepared<Facts>(`
  SELECT key, ${firstPaid('l.amount', `${TO_NAME} AND asset = s.asset`, 'amount DESC')} AS "largestToName",
    ${firstPaid(
      "json_build_object('beneficiary', p.instruction -> 'beneficiary', 'status', p.status)",
      TO_NAME,
      'payment_id DESC',
    )} AS "latestToName"
  FROM ${PAYEES}`);

// The range makes the index of both keys the only one that gives this order.
const OF_PAIRS = prepared<Facts>(`
  SELECT key, ${firstPaid('true', `${TO_NAME} AND account_key BETWEEN s."accountKey" AND s."accountKey"`, 'account_key')}
    IS NOT NULL AS "isNamePaidAtAccount"
  FROM ${PAYEES}`);

/** One for each payee, in their order. It takes three queries, which ask each thing once. */
export async function paidBefore(
  db: Queryable,
  { tenantId, accounts: own, payrollsOf }: Rights,
  payees: Payee[],
): Promise<PaidBefore[]> {
  async function ask(
    sql: Statement<Facts>,
    keyOf: (payee: Payee) => string,
  ): Promise<(Facts | undefined)[]> {
    const distinct = new Map(payees.map((payee) => [keyOf(payee), payee]));
    const asked = [...distinct].map(([key, { accountKey, nameKey, asset }]) => ({
      key,
      accountKey,
      nameKey,
      asset,
    }));
    const rows = await db.query(sql, [tenantId, JSON.stringify(asked), own, payrollsOf]);
    const byKey = new Map(rows.map((row) => [row.key, row]));
    return payees.map((payee) => byKey.get(keyOf(payee)));
  }
  const [accounts, names, pairs] = await Promise.all([
    ask(OF_ACCOUNTS, ({ accountKey, asset }) => accountKey + asset),
    ask(OF_NAMES, ({ nameKey, asset }) => nameKey + asset),
    ask(OF_PAIRS, ({ accountKey, nameKey }) => accountKey + nameKey),
  ]);
  return payees.map(
    (_, index) => ({ ...accounts[index], ...names[index], ...pairs[index] }) as PaidBefore,
  );
}
