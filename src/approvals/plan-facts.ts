import type { ListedBankAccount } from '../banking/accounts/bank-accounts.js';
import { payerOf } from '../banking/accounts/payer.js';
import { mayBeOneAccount } from '../banking/statements/accounts/account-numbers.js';
import { type Money, formatTotals } from '../money/amounts.js';
import type { StepType } from '../plans/dto/steps.dto.js';
import type { PlanFacts } from './policy/need.js';

/** What a step would move, whatever the funds and limits. An amount is undefined where it depends on a rate that is missing. */
export interface Flow {
  type: StepType;
  /** That of its output. */
  asset: string;
  /** Of a payment that the bank converts. */
  fromAsset?: string;
  lender?: string;
  /** What a swap sells, or a converted payment reserves. */
  input?: Money;
  output?: Money;
}

/** `banks` is from `bankAccountsFor`, asked for the plan's account and all that the policy names. */
export function factsOf(
  account: string,
  flows: Flow[],
  banks: readonly ListedBankAccount[],
): PlanFacts {
  const payouts = flows.filter(({ type }) => type === 'pay');
  const payers = [...new Set(payouts.map(({ asset, fromAsset }) => fromAsset ?? asset))].flatMap(
    (asset) => payerOf(banks, account, asset) ?? [],
  );
  // Or one admin could add a guarded bank account again, in another currency or spelling, and pay from it unguarded.
  const listed = banks
    .filter(({ holder }) => payers.some((payer) => mayBeOneAccount(payer.holder, holder)))
    .flatMap(({ accounts }) => accounts);
  return {
    accounts: [account, ...flows.flatMap(({ lender }) => lender ?? []), ...listed],
    payouts: payouts.map(({ output }) => output),
    others: flows
      .filter(({ type }) => type !== 'pay')
      .map(({ type, input, output }) => (type === 'swap' ? input : output)),
  };
}

/** What a plan pays out, or else what its other steps move. */
export function totalsOfFlows(flows: Flow[]): Record<string, string> {
  const payouts = flows.filter(({ type }) => type === 'pay');
  return formatTotals((payouts.length > 0 ? payouts : flows).flatMap(({ output }) => output ?? []));
}
