import type { ListedBankAccount } from '../../banking/accounts/bank-accounts.js';
import { payerOf } from '../../banking/accounts/payer.js';
import { SCHEMES, schemeFor } from '../../banking/formats/iso20022/schemes.js';
import { available, inFlight } from '../../ledger/book/pockets.js';
import { MAX_PAYOUT_DIGITS, describeMoney, hasMoreDigitsThan } from '../../money/amounts.js';
import { whyNotPayable } from '../../money/assets.js';
import { type PayStep, faultsInQrBill } from '../../plans/dto/pay-step.dto.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

export function pay(run: Run, step: PayStep): StepEffect {
  requirePayable(step);
  const payer = requirePayer(run, step.asset);
  const money = moneyOf(run, step);
  // The output of an earlier step was not known when the plan was created.
  if (hasMoreDigitsThan(MAX_PAYOUT_DIGITS, money)) {
    const detail = `${describeMoney(money)} is too much: a payout must be under 10^${MAX_PAYOUT_DIGITS}.`;
    throw new Refusal('amount_too_large', detail);
  }
  const { beneficiary, remittance, creditorReference, reference, purpose, priority, chargeBearer } =
    step;
  const instruction = {
    beneficiary,
    remittance,
    creditorReference,
    reference,
    purpose,
    priority,
    chargeBearer,
  };
  const scheme = schemeFor(money, payer.holder, instruction);
  if (!SCHEMES[scheme].serviceLevels[priority ?? 'normal']) {
    const detail =
      'Only SEPA, UK and US payments can be instant, and this is none of them. Make it urgent instead.';
    throw new Refusal('scheme_unavailable', detail);
  }
  run.book.move(money, available(run.account), inFlight(run.account), 'pay');
  run.payouts.push({ ...money, step: run.effects.length, payer, scheme, instruction });
  return { output: money, route: { bankAccountId: payer.id, scheme } };
}

/** A stored plan may be older than these rules, or than its currency's withdrawal. */
function requirePayable(step: PayStep): void {
  const cause = whyNotPayable(step.asset);
  if (cause) throw new Refusal('scheme_unavailable', `No bank pays ${step.asset}: it ${cause}.`);
  const [fault] = faultsInQrBill(step);
  if (fault)
    throw new Refusal('scheme_unavailable', `${fault.path} ${fault.message}. Create a new plan.`);
}

export function requirePayer(
  { bankAccounts, account }: Pick<Run, 'bankAccounts' | 'account'>,
  asset: string,
): ListedBankAccount {
  const payer = payerOf(bankAccounts, account, asset);
  if (payer) return payer;
  const isListed = bankAccounts.some(({ accounts }) => accounts.includes(account));
  const detail = isListed
    ? `"${account}" has bank accounts of its own, so it uses no default, and none of them is in ${asset}. POST /api/bank-accounts adds one.`
    : `There is no bank account to pay ${asset} from. PUT /api/bank/accounts/${asset} names one.`;
  throw new Refusal('bank_account_missing', detail);
}
