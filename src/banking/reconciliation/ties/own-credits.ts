import { instructedOf } from '../../../payments/instructed.js';
import { WHEREABOUTS } from '../../../payments/payment-states.js';
import type { Payment } from '../../../payments/payment.entity.js';
import { type Queryable, statement } from '../../../platform/database/statement.js';
import type { Transaction } from '../../../platform/database/transaction.js';
import { groupBy } from '../../../platform/group-by.js';
import type { BankAccount } from '../../accounts/bank-account.entity.js';
import { type ListedBankAccount, readBankAccounts } from '../../accounts/bank-accounts.js';
import type { LockedPayments } from '../../matching/locked-payments.js';
import { mayBeOneAccount } from '../../statements/accounts/account-numbers.js';
import { type Line, readLines } from '../../statements/lines/line-store.js';
import { bookLinesUnasked, reverseRuleBookings, ruleBookingsOf } from './book-lines.js';
import type { OwnCredit } from './own-credit.entity.js';

const KNOWN = statement<OwnCredit & { amount: string }>(`
  SELECT line_id AS "lineId", payment_id AS "paymentId", (SELECT amount FROM bank_lines WHERE id = line_id)
  FROM own_credits WHERE payment_id = ANY ($1)`);
const INSERT = statement(`
  INSERT INTO own_credits (line_id, payment_id) SELECT * FROM json_to_recordset($1) AS c ("lineId" uuid, "paymentId" uuid)
  ON CONFLICT DO NOTHING`);
const AMONG = statement<{ id: string }>(
  'SELECT line_id AS id FROM own_credits WHERE line_id = ANY ($1)',
);
const OUTSTANDING = statement<{ amount: string }>(
  'SELECT DISTINCT amount FROM open_items WHERE tenant_id = $1 AND account = $2 AND asset = $3 AND amount = ANY ($4)',
);

interface Credit {
  line: Line;
  payment: Payment;
}

/** Books what arrives from another of the tenant's own bank accounts. It says nothing of the payment, which its own debit settles. */
export async function bookOwnCredits(
  tx: Transaction,
  tenantId: string,
  payments: LockedPayments,
): Promise<void> {
  const named = payments.creditedElsewhere;
  if (named.size === 0) return;
  const lines = await readLines(tx, tenantId, [...named.keys()]);
  lines.sort((a, b) => (a.bookedOn + a.id).localeCompare(b.bookedOn + b.id));
  const known = await tx.query(KNOWN, [[...named.values()]]);
  const [noted, credited] = [
    new Set(known.map(({ lineId }) => lineId)),
    new Set(
      known.flatMap(({ paymentId, amount }) =>
        isWhole(amount, payments.require(paymentId).payment) ? paymentId : [],
      ),
    ),
  ];
  const byBank = groupBy(lines, ({ bankAccountId }) => bankAccountId ?? '');
  for (const bank of await readBankAccounts(tx, tenantId, [...byBank.keys()].filter(Boolean))) {
    const credits = (byBank.get(bank.id) ?? [])
      .map((line) => ({ line, payment: payments.require(named.get(line.id) ?? '').payment }))
      .filter(
        (credit) =>
          !noted.has(credit.line.id) && !credit.line.isClosed && isArrivalAt(bank, credit),
      );
    tx.send(INSERT, [
      JSON.stringify(
        credits.map(({ line, payment }) => ({ lineId: line.id, paymentId: payment.id })),
      ),
    ]);
    const firsts = credits.filter(
      ({ line, payment }) =>
        isWhole(line.amount, payment) && !credited.has(payment.id) && credited.add(payment.id),
    );
    // None of them is a rule's, whether or not it books itself.
    const byRules = await ruleBookingsOf(
      tx,
      credits.map(({ line }) => line),
    );
    await reverseRuleBookings(tx, tenantId, byRules, 'payment');
    const freed = new Set(byRules.map(({ line }) => line.id));
    await book(
      tx,
      bank,
      firsts.filter(
        ({ line }) => !line.byHand && (line.open === line.amount || freed.has(line.id)),
      ),
    );
  }
}

/** Such lines are no rule's and no expected item's. */
export async function ownCreditsAmong(db: Queryable, lineIds: string[]): Promise<string[]> {
  return (await db.query(AMONG, [lineIds])).map(({ id }) => id);
}

/** At any amount, since a bank on the way may have taken a fee. */
function isArrivalAt(bank: BankAccount, { line, payment }: Credit): boolean {
  return (
    instructedOf(payment).asset === line.asset &&
    mayBeOneAccount(bank.holder, payment.instruction.beneficiary)
  );
}

function isWhole(amount: string, payment: Payment): boolean {
  return instructedOf(payment).units === BigInt(amount);
}

/** A booking of the same amount may be the same money, such as a transfer that the payment carries out. */
async function book(tx: Transaction, bank: ListedBankAccount, credits: Credit[]): Promise<void> {
  const {
    tenantId,
    asset,
    accounts: [account, another],
  } = bank;
  if (!account || another || credits.length === 0) return;
  const outstanding = await tx.query(OUTSTANDING, [
    tenantId,
    account,
    asset,
    credits.map(({ line }) => line.amount),
  ]);
  const sure = credits.filter(
    ({ line, payment }) =>
      WHEREABOUTS[payment.status] !== 'refunded' &&
      !outstanding.some(({ amount }) => amount === line.amount),
  );
  await bookLinesUnasked(
    tx,
    tenantId,
    sure.map(({ line, payment }) => ({ line, account, cause: { paymentId: payment.id } })),
  );
}
