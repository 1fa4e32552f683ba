import type { Makers } from '../history/actor.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { type Rights, beyondAccounts } from '../rights/rights.js';
import { PlanTerms } from './dto/create-plan.dto.js';
import { Plan } from './plan.entity.js';

const MARK = statement(`
  INSERT INTO payrolls (plan_id, makers)
  SELECT id, array_remove(ARRAY["createdBy", "ownedBy"], NULL) FROM json_to_recordset($1) AS p (id uuid, "createdBy" uuid, "ownedBy" uuid)`);

export function isPayroll({ categoryPurpose, steps }: PlanTerms): boolean {
  return (
    categoryPurpose === 'SALA' ||
    steps.some((step) => step.type === 'pay' && step.purpose === 'SALA')
  );
}

export function markPayrolls(
  tx: Transaction,
  plans: (Pick<Plan, 'id' | 'terms'> & Makers)[],
): void {
  const payrolls = plans.filter(({ terms }) => isPayroll(terms));
  if (payrolls.length > 0)
    tx.send(MARK, [JSON.stringify(payrolls, ['id', 'createdBy', 'ownedBy'])]);
}

/** The accounts whose money a plan spends: its own, and those that it borrows from. */
export function spentAccountsOf({ account, steps }: PlanTerms): string[] {
  return [account, ...new Set(steps.flatMap((step) => (step.type === 'borrow' ? step.from : [])))];
}

export function maySpend(rights: Pick<Rights, 'accounts'>, accounts: string[]): boolean {
  return accounts.every((account) => rights.accounts?.includes(account) ?? true);
}

export function requireOwnMoney(rights: Rights, terms: PlanTerms): void {
  if (rights.accounts !== null && !maySpend(rights, spentAccountsOf(terms)))
    throw beyondAccounts('use a plan that is on another account, or borrows from one');
}
