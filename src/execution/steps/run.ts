import type { ListedBankAccount } from '../../banking/accounts/bank-accounts.js';
import type { Payout } from '../../banking/files/drafting/group-payouts.js';
import type { Register } from '../../beneficiaries/register.js';
import type { Book } from '../../ledger/book/book.js';
import { type Money, toUnits } from '../../money/amounts.js';
import type { Fraction } from '../../money/fraction.js';
import type { SchemeName } from '../../payments/instruction.js';
import type { StepAmount } from '../../plans/dto/step-amount.js';
import type { Market } from '../../rates/market.js';

export interface StepEffect {
  /** What a later step gets by referring to this one. */
  output: Money;
  input?: Money;
  rate?: Fraction;
  /** How a payment would leave. */
  route?: { bankAccountId: string; scheme: SchemeName };
}

/** All that steps can see and change. It is in memory, so steps are pure and cost no queries. */
export interface Run {
  planId: string;
  account: string;
  book: Book;
  market: Market;
  maxLtv: Fraction;
  /** At least the defaults, and those that list the account. */
  bankAccounts: readonly ListedBankAccount[];
  register: Pick<Register, 'at'>;
  /** Of the steps so far. */
  effects: StepEffect[];
  payouts: Payout[];
}

export function moneyOf(
  run: Pick<Run, 'effects'>,
  { asset, amount }: { asset: string; amount: StepAmount },
): Money {
  if (typeof amount === 'string') return { asset, units: toUnits(amount, asset) };
  const output = run.effects[amount.step]?.output;
  if (output?.asset !== asset) throw new Error('A stored plan refers to an output that it lacks');
  return output;
}
