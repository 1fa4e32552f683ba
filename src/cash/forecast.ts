import type { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { addDays } from '../platform/days.js';
import { groupBy } from '../platform/group-by.js';

// What the bank will book, and the balances that follow. All of it is pure.

export const FLOW_KINDS = ['line', 'payment', 'return', 'own_credit', 'deal', 'expected'] as const;

/** A bank account, as its statements leave it. */
export interface Position {
  bankAccount: BankAccount;
  statementAccountId: string | null;
  today: string;
  /** The day on which its first statement starts. */
  beganOn: string | null;
  /** The day of its latest closing balance. */
  asOf: string | null;
  closing: string | null;
  /** The part of that balance that the bank has dated later. */
  postdated: string;
}

/** Money that comes or goes on a day. */
export interface CashFlow {
  kind: (typeof FLOW_KINDS)[number];
  bankAccountId: string;
  date: string;
  /** Negative if it leaves. */
  units: string;
  /** The first day on which a line could show it. Null while none could. */
  since?: string | null;
  /** Shared by the payments that one line may debit together. */
  batch?: string | null;
  counterparty?: string | null;
  text?: string | null;
  lineId?: string | null;
  paymentId?: string | null;
  planId?: string | null;
  expectedId?: string | null;
}

/** A line that may be a flow, though nothing says so yet. */
export interface Unexplained {
  units: string;
  date: string;
  isOpen: boolean;
}

export type DayTotal = { in: bigint; out: bigint };

/** What is overdue comes today at the earliest, and never on a day whose statement is in. */
export function dayOfFlow({ today, asOf }: Position, due: string): string {
  return [due, today, asOf ? addDays(asOf, 1) : today].sort().at(-1) as string;
}

/** The flows of each batch together, and then each by itself. */
export function groupsOf(flows: CashFlow[]): { units: string; flows: CashFlow[] }[] {
  const shown = flows.filter(({ since }) => since).sort((a, b) => a.date.localeCompare(b.date));
  const batches = [
    ...groupBy(
      shown.filter(({ batch }) => batch),
      ({ batch }) => batch,
    ).values(),
  ];
  return [...batches.filter(({ length }) => length > 1), ...shown.map((flow) => [flow])].map(
    (group) => ({
      units: String(group.reduce((sum, { units }) => sum + BigInt(units), 0n)),
      flows: group,
    }),
  );
}

/** Leaves out what a line of exactly its amount seems to be, as that is in the bank's balance already. Each line covers one. */
export function withoutCovered(flows: CashFlow[], lines: Unexplained[]): CashFlow[] {
  const byAmount = groupBy(
    lines.toSorted((a, b) => a.date.localeCompare(b.date)),
    ({ units }) => units,
  );
  const covered = new Set<CashFlow>();
  for (const { units, flows: group } of lines.length > 0 ? groupsOf(flows) : []) {
    const [same = [], { since, kind }] = [byAmount.get(units), group[0] as CashFlow];
    if (group.some((flow) => covered.has(flow))) continue;
    // Nothing ties a credit to another company's payment if the bank gives no id, even once it is booked.
    const index = same.findIndex(
      ({ date, isOpen }) => date >= (since ?? '') && (isOpen || kind === 'own_credit'),
    );
    if (index < 0) continue;
    same.splice(index, 1);
    for (const flow of group) covered.add(flow);
  }
  return flows.filter((flow) => !covered.has(flow));
}

export function addFlows(
  totals: Map<string, DayTotal>,
  flows: Pick<CashFlow, 'date' | 'units'>[],
): Map<string, DayTotal> {
  const all = new Map(totals);
  for (const flow of flows) {
    const [units, day] = [BigInt(flow.units), all.get(flow.date) ?? { in: 0n, out: 0n }];
    all.set(
      flow.date,
      units > 0n ? { ...day, in: day.in + units } : { ...day, out: day.out - units },
    );
  }
  return all;
}

/** `totals` must have every day from the first that is asked for, or from the latest closing if that is earlier. */
export function daysOfPosition(
  { asOf, closing, postdated, beganOn }: Position,
  totals: ReadonlyMap<string, DayTotal>,
  dates: string[],
): (DayTotal & { date: string; balance: bigint | null })[] {
  const [first = ''] = dates;
  let balance = BigInt(closing ?? 0) - BigInt(postdated);
  for (const [date, day] of totals)
    balance += (day.in - day.out) * (BigInt(date < first) - BigInt(date <= (asOf ?? '')));
  return dates.map((date) => {
    const day = totals.get(date) ?? { in: 0n, out: 0n };
    balance += day.in - day.out;
    return { date, ...day, balance: asOf === null || date < (beganOn ?? asOf) ? null : balance };
  });
}
