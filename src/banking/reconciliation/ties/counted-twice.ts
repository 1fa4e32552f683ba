import { type Evidence, isDebit } from '../../../payments/evidence.js';
import { type Signal, WHEREABOUTS } from '../../../payments/payment-states.js';
import { asDay } from '../../../platform/database/columns.js';
import { type Queryable, prepared } from '../../../platform/database/statement.js';
import type { LockedPayments } from '../../matching/locked-payments.js';
import type { Line } from '../../statements/lines/line-store.js';
import { areNear } from '../rules/awaited-amounts.js';
import type { LineShares } from './shares.js';

/** A credit that a rule has booked. */
export interface RuleCredit extends Pick<Line, 'bankAccountId' | 'amount' | 'bookedOn'> {
  lineId: string;
}

const RULE_CREDITS = prepared<RuleCredit>(`
  SELECT w."bankAccountId", t.amount, t.line_id AS "lineId", (SELECT ${asDay('booked_on')} FROM bank_lines WHERE id = t.line_id) AS "bookedOn"
  FROM json_to_recordset($2) AS w ("bankAccountId" uuid, amount numeric),
    LATERAL (SELECT id FROM statement_accounts WHERE tenant_id = $1 AND bank_account_id = w."bankAccountId" OFFSET 0) AS a,
    LATERAL (SELECT * FROM ties WHERE statement_account_id = a.id AND amount = w.amount AND rule_id IS NOT NULL OFFSET 0) AS t`);

/** Of the amounts by which these payments have just been returned, and of all that each has been. */
export async function ruleCreditsLike(
  db: Queryable,
  tenantId: string,
  payments: LockedPayments,
  ids: string[],
): Promise<RuleCredit[]> {
  const wanted = ids.flatMap((id) => {
    const { bankAccountId, returnedAmount } = payments.require(id).payment;
    const amounts = newReturnsOf(payments, id).flatMap(({ units }) => [units, returnedAmount]);
    return amounts.map((amount) => JSON.stringify({ bankAccountId, amount }));
  });
  return wanted.length > 0
    ? db.query(RULE_CREDITS, [tenantId, `[${[...new Set(wanted)].join()}]`])
    : [];
}

/**
 * Flags a payment whose money the ledger may now hold twice: its line was explained in another way before it
 * proved to be the payment's, or a rule has booked a credit just like its return. The flag is evidence on
 * that line, so reopening the line ends it.
 */
export function flagIfCountedTwice(
  payments: LockedPayments,
  paymentId: string,
  { withoutRoom, unshownReturn }: LineShares,
  ruleCredits: RuleCredit[],
  today: string,
): void {
  const { file, payment } = payments.require(paymentId);
  const added = new Set(payments.trailOf(paymentId).changes.added.map(({ evidence }) => evidence));
  const isNewlyPaid = WHEREABOUTS[file.originalOf(paymentId).status] !== 'paid';
  const returns = unshownReturn > 0n ? newReturnsOf(payments, paymentId) : [];
  const alike = ruleCredits.find(({ bankAccountId, amount, bookedOn }) =>
    returns.some(
      ({ units, date = today }) =>
        bankAccountId === payment.bankAccountId &&
        (amount === units || BigInt(amount) === unshownReturn) &&
        (areNear(bookedOn, date) || areNear(bookedOn, today)),
    ),
  );

  const flag = (says: Signal, lineId: string | undefined): boolean =>
    payments.add(paymentId, { source: 'records', says, lineId });
  if (unshownReturn === 0n)
    payments.withdraw(
      paymentId,
      ({ source, says }) => source === 'records' && says === 'returnMismatch',
    );
  else if (alike) flag('returnMismatch', alike.lineId);
  for (const evidence of withoutRoom) {
    if (!isNewlyPaid && !added.has(evidence)) continue;
    if (isDebit(evidence) || unshownReturn > 0n)
      flag(isDebit(evidence) ? 'debitAgain' : 'returnMismatch', evidence.lineId);
  }
}

function newReturnsOf(payments: LockedPayments, paymentId: string): Evidence[] {
  const { file, payment } = payments.require(paymentId);
  if (BigInt(payment.returnedAmount) <= BigInt(file.originalOf(paymentId).returnedAmount))
    return [];
  const added = payments.trailOf(paymentId).changes.added.map(({ evidence }) => evidence);
  return added.filter(
    ({ source, says }) => source === 'advice' && (says === 'return' || says === 'reverse'),
  );
}
