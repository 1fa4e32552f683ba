import type { ListedBankAccount } from '../../banking/accounts/bank-accounts.js';
import { payerOf } from '../../banking/accounts/payer.js';
import { SCHEMES, leavesSwitzerland, schemeFor } from '../../banking/formats/iso20022/schemes.js';
import { mayBeOneAccount } from '../../banking/statements/accounts/account-numbers.js';
import { available, inFlight } from '../../ledger/book/pockets.js';
import {
  MAX_AMOUNT_DIGITS,
  MAX_PAYOUT_DIGITS,
  type Money,
  describeMoney,
  hasMoreDigitsThan,
  toUnits,
} from '../../money/amounts.js';
import { whyNotPayable } from '../../money/assets.js';
import { Fraction } from '../../money/fraction.js';
import { type PayStep, faultsInQrBill, isConverting } from '../../plans/dto/pay-step.dto.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { type Run, type StepEffect, moneyOf } from './run.js';

export function pay(run: Run, step: PayStep): StepEffect {
  requirePayable(step);
  const payer = requirePayer(run, step.fromAsset ?? step.asset);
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
  // One number may hold several currencies, and paying from one into another is a conversion.
  if (!isConverting(step) && mayBeOneAccount(payer.holder, beneficiary))
    throw new Refusal('same_account', 'The beneficiary is the bank account that would pay.');
  const scheme = schemeFor(money, payer.holder, instruction);
  if (!SCHEMES[scheme].serviceLevels[priority ?? 'normal']) {
    const detail =
      'Only SEPA, UK and US payments can be instant, and this is none of them. Make it urgent instead.';
    throw new Refusal('scheme_unavailable', detail);
  }
  if (!beneficiary.BIC && leavesSwitzerland(scheme, payer.holder, beneficiary))
    throw new Refusal(
      'scheme_unavailable',
      "A payment abroad from a Swiss account needs the BIC of the beneficiary's bank, unless it is SEPA.",
    );

  const conversion = isConverting(step) ? priceOf(run, step, money, payer.asset) : undefined;
  run.book.move(conversion?.input ?? money, available(run.account), inFlight(run.account), 'pay');
  run.payouts.push({
    ...money,
    debit: conversion?.input,
    step: run.effects.length,
    payer,
    scheme,
    instruction,
    code: step.code ?? run.register.at(beneficiary)?.code ?? undefined,
  });
  return { output: money, ...conversion, route: { bankAccountId: payer.id, scheme } };
}

/** What a swap would spend to buy the money. */
function priceOf(
  { market }: Run,
  { maxSpend }: PayStep,
  money: Money,
  asset: string,
): { input: Money; rate: Fraction } {
  const quote = market.quote(asset, money.asset);
  const input = { asset, units: quote.unitsSpentOn(money.units) };
  const cost = `${describeMoney(money)} costs ${describeMoney(input)}`;
  if (hasMoreDigitsThan(MAX_AMOUNT_DIGITS, input))
    throw new Refusal('amount_too_large', `${cost}, which must be under 10^${MAX_AMOUNT_DIGITS}.`);
  if (maxSpend !== undefined && input.units > toUnits(maxSpend, asset))
    throw new Refusal('slippage_exceeded', `${cost}, and maxSpend is ${maxSpend}.`);
  return { input, rate: quote.rate };
}

/** A stored plan may be older than these rules, or than its currency's withdrawal. */
function requirePayable(step: PayStep): void {
  for (const asset of [step.asset, step.fromAsset ?? step.asset]) {
    const cause = whyNotPayable(asset);
    if (cause) throw new Refusal('scheme_unavailable', `No bank pays ${asset}: it ${cause}.`);
  }
  const [fault] = faultsInQrBill(step);
  if (fault)
    throw new Refusal('scheme_unavailable', `${fault.path} ${fault.message}. Create a new plan.`);
}

function requirePayer(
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
