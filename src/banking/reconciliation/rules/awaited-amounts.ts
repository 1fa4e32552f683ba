import { isConverted, isNearEnough } from '../../../payments/instructed.js';
import type { Payment } from '../../../payments/payment.entity.js';
import { asDay } from '../../../platform/database/columns.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import { groupBy } from '../../../platform/group-by.js';
import type { Line } from '../../statements/lines/line-store.js';

export const WITHIN_DAYS = 10;
const DAY_MS = 86_400_000;

/** A payment in a file that may still show on a statement. */
export type FilePayment = Pick<
  Payment,
  'fileId' | 'batch' | 'amount' | 'instructedAsset' | 'status' | 'executionDate'
> & {
  /** It is with the bank, and on no statement yet. */
  isAwaited: boolean;
};

/** A credited return that no line shows, or all those of one payment together, and the days near which one might. */
export interface AwaitedReturn {
  amount: string;
  days: string[];
}

const OUTSTANDING = `open_items o, LATERAL (SELECT * FROM payments WHERE (tenant_id, id) = ($1, o.payment_id) OFFSET 0) AS p
  WHERE o.tenant_id = $1 AND o.payment_id IS NOT NULL AND p.bank_account_id = $2`;

const PAYMENTS = statement<FilePayment>(`
  WITH unseen AS (
    SELECT id, plan_id, file_id FROM payments WHERE tenant_id = $1 AND bank_account_id = $2 AND status IN ('submitted', 'accepted')
    UNION ALL SELECT p.id, p.plan_id, p.file_id FROM ${OUTSTANDING} AND o.kind = 'settlement'),
  awaited AS (
    SELECT * FROM unseen u WHERE NOT EXISTS (
      SELECT FROM evidence WHERE (file_id, payment_id) = (u.file_id, u.id)
        AND evidence ->> 'source' = 'line' AND evidence ->> 'says' IN ('debit', 'debitToOtherPayee')))
  SELECT file_id AS "fileId", batch, amount, status, ${asDay('execution_date')} AS "executionDate", instructed_asset AS "instructedAsset", true AS "isAwaited"
  FROM payments WHERE tenant_id = $1 AND id IN (SELECT id FROM awaited)
  UNION ALL
  SELECT file_id, batch, amount, status, ${asDay('execution_date')}, instructed_asset, false
  FROM payments WHERE tenant_id = $1 AND status = 'rejected' AND (plan_id, file_id) IN (SELECT plan_id, file_id FROM awaited)`);

const RETURNS = statement<AwaitedReturn>(`
  SELECT unnest(ARRAY[o.amount, sum(o.amount) OVER (PARTITION BY p.id)]) AS amount, ARRAY[${asDay('p.execution_date')}, ${asDay("o.created_at AT TIME ZONE 'UTC'")}] || ARRAY(
           SELECT evidence ->> 'date' FROM evidence
           WHERE (file_id, payment_id) = (p.file_id, p.id) AND evidence ->> 'date' IS NOT NULL) AS days
  FROM ${OUTSTANDING} AND o.kind = 'return'`);

export async function readAwaitedAmounts(
  db: Queryable,
  tenantId: string,
  bankAccountId: string,
): Promise<AwaitedAmounts> {
  const values = [tenantId, bankAccountId];
  return new AwaitedAmounts(
    ...(await Promise.all([db.query(PAYMENTS, values), db.query(RETURNS, values)])),
  );
}

/** The debits and credits that payments lead one to expect on a bank account. A line with no ids may be any of them. */
export class AwaitedAmounts {
  private readonly daysByAmount = new Map<string, Set<string>>();

  /** What converted payments are expected to cost. */
  private readonly estimates: bigint[];

  constructor(payments: FilePayment[], returns: AwaitedReturn[]) {
    const awaited = payments.filter(({ isAwaited }) => isAwaited);
    this.estimates = [...new Set(awaited.filter(isConverted).map(({ amount }) => BigInt(amount)))];
    // A batch is debited with or without its rejected payments.
    const batches = [awaited, payments].flatMap((some) => [
      ...groupBy(some, ({ fileId, batch }) => fileId + batch).values(),
    ]);
    for (const debited of [...awaited.map((payment) => [payment]), ...batches]) {
      const total = debited.reduce((sum, { amount }) => sum + BigInt(amount), 0n);
      this.add(
        String(-total),
        debited.slice(0, 1).map(({ executionDate }) => executionDate),
      );
    }
    for (const { amount, days } of returns) this.add(amount, days);
  }

  mayBe({ amount, bookedOn }: Pick<Line, 'amount' | 'bookedOn'>): boolean {
    if (this.estimates.some((expected) => isNearEnough(-BigInt(amount), expected))) return true;
    return [...(this.daysByAmount.get(amount) ?? [])].some((day) => areNear(day, bookedOn));
  }

  private add(amount: string, days: string[]): void {
    const known = this.daysByAmount.get(amount) ?? new Set();
    for (const day of days) known.add(day);
    this.daysByAmount.set(amount, known);
  }
}

export function areNear(day: string, other: string): boolean {
  return Math.abs(Date.parse(day) - Date.parse(other)) <= WITHIN_DAYS * DAY_MS;
}
