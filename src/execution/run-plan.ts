import { factsOf } from '../approvals/plan-facts.js';
import { type Need, accountsNamedBy, mostNeeded, needOf } from '../approvals/policy/need.js';
import { type ListedBankAccount, bankAccountsFor } from '../banking/accounts/bank-accounts.js';
import type { Payout } from '../banking/files/drafting/group-payouts.js';
import { Register } from '../beneficiaries/register.js';
import type { TenantControls } from '../identity/tenants.js';
import type { Book } from '../ledger/book/book.js';
import type { BookScope } from '../ledger/book/open-book.js';
import { Fraction, plainDecimal } from '../money/fraction.js';
import type { Party } from '../parties/party.js';
import { counterpartyOf } from '../plans/dto/step-links.js';
import { type StepType, needsRate } from '../plans/dto/steps.dto.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Settings } from '../platform/config/settings.js';
import type { Transaction } from '../platform/database/transaction.js';
import { type Hold, readHold } from '../platform/hold/hold.js';
import { Market } from '../rates/market.js';
import { currentRates } from '../rates/rate-tables.js';
import { type BookedDeals, readDeals } from './deals.js';
import type { StepView } from './execution.views.js';
import { flowsOf } from './step-outputs.js';
import { runSteps } from './steps/run-steps.js';
import type { Run } from './steps/run.js';

/** What plans need besides the book. It is read once, however many plans there are. */
export interface Surroundings {
  market: Market;
  bankAccounts: ListedBankAccount[];
  /** Read only if a plan pays. */
  hold: Hold | undefined;
  register: Register;
  deals: BookedDeals;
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

function payeesOf({ terms }: StoredPlan): Party[] {
  return terms.steps.flatMap((step) => (step.type === 'pay' ? step.beneficiary : []));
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
  controls: TenantControls,
  { rateMaxAgeSeconds }: Settings,
): Promise<Surroundings> {
  const payers = [...ownersOf(plans.filter(isPaying))];
  const [hold, bankAccounts, register, deals, rates] = await Promise.all([
    payers.length > 0 ? readHold(tx) : undefined,
    payers.length > 0
      ? bankAccountsFor(tx, tenantId, [...new Set([...payers, ...accountsNamedBy(controls)])])
      : [],
    Register.read(tx, tenantId, plans.flatMap(payeesOf)),
    readDeals(tx, tenantId, plans),
    having(plans, 'borrow', 'repay').length > 0 ||
    plans.some(({ terms }) => terms.steps.some(needsRate))
      ? currentRates(tx, tenantId)
      : undefined,
  ]);
  return { hold, bankAccounts, register, deals, market: new Market(rates, rateMaxAgeSeconds) };
}

export function needOfPlan(
  { terms }: StoredPlan,
  { market, bankAccounts }: Surroundings,
  controls: TenantControls,
): Need {
  // Most tenants have no rules, and then no plan's amounts need working out.
  if (controls.rules.length === 0) return mostNeeded(controls);
  return needOf(controls, factsOf(terms.account, flowsOf(terms.steps, market), bankAccounts));
}

/**
 * The one piece of code that runs a plan: alone, in a batch or as a simulation. It works in memory,
 * on a fork, so that a refusal leaves the book as it was.
 */
export function runPlan(
  { id: planId, terms }: StoredPlan,
  book: Book,
  { market, bankAccounts, register }: Surroundings,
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
    register,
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
