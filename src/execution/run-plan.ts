import { type ListedBankAccount, bankAccountsFor } from '../banking/accounts/bank-accounts.js';
import type { Payout } from '../banking/files/drafting/group-payouts.js';
import type { TenantControls } from '../identity/tenants.js';
import type { Book } from '../ledger/book/book.js';
import type { BookScope } from '../ledger/book/open-book.js';
import { Fraction, plainDecimal } from '../money/fraction.js';
import { counterpartyOf } from '../plans/dto/step-links.js';
import type { StepType } from '../plans/dto/steps.dto.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Settings } from '../platform/config/settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import { type Hold, readHold } from '../platform/hold/hold.js';
import { Market } from '../rates/market.js';
import { currentRates } from '../rates/rate-tables.js';
import type { StepView } from './execution.views.js';
import { runSteps } from './steps/run-steps.js';
import type { Run } from './steps/run.js';

/** What plans need besides the book. It is read once, however many plans there are. */
export interface Surroundings {
  market: Market;
  bankAccounts: ListedBankAccount[];
  /** Read only if a plan pays. */
  hold: Hold | undefined;
}

export interface PlanResult {
  steps: StepView[];
  payouts: Payout[];
}

const having = (plans: StoredPlan[], ...types: StepType[]): StoredPlan[] =>
  plans.filter(({ terms }) => terms.steps.some(({ type }) => types.includes(type)));

const ownersOf = (plans: StoredPlan[]): Set<string> =>
  new Set(plans.map(({ terms }) => terms.account));

export function isPaying({ terms }: StoredPlan): boolean {
  return terms.steps.some(({ type }) => type === 'pay');
}

function accountsOf({ terms: { account, steps } }: StoredPlan): string[] {
  return [account, ...steps.flatMap((step) => counterpartyOf(step)?.account ?? [])];
}

export function bookScopeOf(tenantId: string, plans: StoredPlan[]): BookScope {
  const borrowers = ownersOf(having(plans, 'borrow', 'repay'));
  return { tenantId, accounts: new Set(plans.flatMap(accountsOf)), borrowers };
}

export async function readSurroundings(
  tx: Transaction,
  tenantId: string,
  plans: StoredPlan[],
  { rateMaxAgeSeconds }: Settings,
): Promise<Surroundings> {
  const payers = [...ownersOf(plans.filter(isPaying))];
  const [hold, bankAccounts, rates] = await Promise.all([
    payers.length > 0 ? readHold(tx) : undefined,
    payers.length > 0 ? bankAccountsFor(tx, tenantId, payers) : [],
    having(plans, 'swap', 'borrow', 'repay').length > 0 ? currentRates(tx, tenantId) : undefined,
  ]);
  return { hold, bankAccounts, market: new Market(rates, rateMaxAgeSeconds) };
}

/**
 * The one piece of code that runs a plan: alone, in a batch or as a simulation. It works in memory,
 * on a fork, so that a refusal leaves the book as it was.
 */
export function runPlan(
  { id: planId, terms }: StoredPlan,
  book: Book,
  { market, bankAccounts }: Surroundings,
  controls: TenantControls,
): PlanResult {
  const maxLtv = lowerLtv(controls.maxLtv, terms.maxLTV);
  const { account } = terms;
  const run: Run = {
    planId,
    account,
    book: book.fork(),
    market,
    maxLtv,
    bankAccounts,
    effects: [],
    payouts: [],
  };
  const steps = runSteps(run, terms.steps);
  book.keep(run.book);
  return { steps, payouts: run.payouts };
}

function lowerLtv(tenantLimit: string, planLimit: number = 1): Fraction {
  const [ofTenant, ofPlan] = [Fraction.of(tenantLimit), Fraction.of(plainDecimal(planLimit))];
  return ofTenant.exceeds(ofPlan) ? ofPlan : ofTenant;
}
