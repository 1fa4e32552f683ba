import type { Flow } from '../approvals/plan-facts.js';
import type { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { bankAccountsFor } from '../banking/accounts/bank-accounts.js';
import { payerOf } from '../banking/accounts/payer.js';
import { addFlows, dayOfFlow, daysOfPosition } from '../cash/forecast.js';
import { readDayTotals, readPositions } from '../cash/positions.js';
import { type Money, describeMoney, totalsOf } from '../money/amounts.js';
import { dealOf } from '../plans/dto/steps.dto.js';
import type { StoredPlan } from '../plans/plans.service.js';
import type { Queryable } from '../platform/database/statement.js';
import { addDays, daysInRange } from '../platform/days.js';
import { type Rights, reaches } from '../rights/rights.js';
import { type WarningView, warningOf } from './warning.view.js';

const WITHIN_DAYS = 30;

/** Where the books allow a plan, but the money is not at the bank. None is grave, so executing need not work them out. */
export async function cashWarnings(
  db: Queryable,
  rights: Rights,
  { tenantId, terms }: StoredPlan,
  flows: Flow[],
): Promise<WarningView[]> {
  const { account, steps } = terms;
  const receivers = steps.flatMap((step) => (step.type === 'transfer' ? step.to : []));
  const banks = await bankAccountsFor(db, tenantId, [...new Set([account, ...receivers])]);
  const bookOnly = steps.flatMap((step, index) => {
    if (step.type !== 'transfer') return [];
    const [from, to] = [account, step.to].map((name) => payerOf(banks, name, step.asset));
    const message = `"${step.to}" banks elsewhere, and a transfer moves nothing between banks. To send it the money, use a payment to its bank account.`;
    return from && to && from !== to ? warningOf(index, { code: 'book_only', message }) : [];
  });
  const moved = flows.flatMap(({ type, input, output }, index): Money[] => {
    const out = (money?: Money): Money[] => (money ? [{ ...money, units: -money.units }] : []);
    if (type === 'pay') return out(flows[index]?.fromAsset ? input : output);
    return dealOf(steps[index]) ? [...out(input), ...(output ? [output] : [])] : [];
  });
  const spent = new Map(
    totalsOf(moved).flatMap(({ asset, units }) => {
      const bank = payerOf(banks, account, asset);
      // A bank account that others share holds their money too, which is not the caller's to know.
      return bank && units < 0n && reaches(rights, bank.id)
        ? [[bank as BankAccount, units] as const]
        : [];
    }),
  );
  return [
    ...(spent.size > 0 ? await shortages(db, tenantId, spent, terms.executionDate) : []),
    ...bookOnly,
  ];
}

async function shortages(
  db: Queryable,
  tenantId: string,
  spent: Map<BankAccount, bigint>,
  executionDate = '',
): Promise<WarningView[]> {
  const positions = (await readPositions(db, tenantId, [...spent.keys()], new Date())).filter(
    ({ asOf }) => asOf !== null,
  );
  if (positions.length === 0) return [];
  return [...(await readDayTotals(db, tenantId, positions, '9999-12-31'))].flatMap(
    ([position, totals]) => {
      const { bankAccount, today } = position;
      const { id, asset, overdraft, holder } = bankAccount;
      const [first, date] = [
        executionDate > today ? executionDate : today,
        dayOfFlow(position, executionDate),
      ];
      const withPlan = addFlows(totals, [{ date, units: String(spent.get(bankAccount)) }]);
      const dates = daysInRange(first, addDays(first, WITHIN_DAYS + 1)).filter(
        (day) => day >= date,
      );
      const short = daysOfPosition(position, withPlan, dates).find(
        ({ balance }) => (balance ?? 0n) < -BigInt(overdraft ?? 0),
      );
      if (!short) return [];
      const limit = overdraft
        ? `, beyond its overdraft of ${describeMoney({ asset, units: BigInt(overdraft) })}`
        : '';
      const message = `With this plan, the bank account of ${holder.name} would stand at ${describeMoney({ asset, units: short.balance ?? 0n })} on ${short.date}${limit}.`;
      return warningOf(null, { code: 'bank_short', bankAccountId: id, date: short.date, message });
    },
  );
}
