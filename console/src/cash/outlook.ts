import { apiQuery } from '../api/client';
import type { BankAccount, Schemas } from '../api/types';
import { isLess, negated, sum } from '../format/amounts';
import { addDays, formatDay, today } from '../format/dates';
import { bankAccountTitle } from '../format/text';

export type CashView = Schemas['CashView'];
export type BankCash = Schemas['BankCashView'];
export type CashDay = Schemas['TotalDayView'] & Partial<Schemas['CashDayView']>;

export const [DAYS_BACK, DAYS_AHEAD] = [7, 30];

// The return type is the library's, which ties the key to its data.
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type
export function cashQuery(currency: string) {
  const [from, to] = [addDays(today(), -DAYS_BACK), addDays(today(), DAYS_AHEAD + 1)];
  return apiQuery('get', '/api/cash', { params: { query: { currency, from, to } } });
}

/** The lowest balance that the bank allows. */
const floorOf = ({ overdraft }: BankCash): string => negated(overdraft ?? '0');

export function lowestOf(
  days: CashDay[],
  from: string,
): { date: string; balance: string } | undefined {
  const known = days.flatMap(({ date, balance }) =>
    date >= from && balance !== null ? { date, balance } : [],
  );
  return known.reduce(
    (lowest, day) => (lowest && !isLess(day.balance, lowest.balance) ? lowest : day),
    known[0],
  );
}

export interface Shortage {
  /** The first day below the floor. */
  date: string;
  /** What it lacks on its worst day. */
  amount: string;
}

export function shortageOf(cash: BankCash, from: string): Shortage | undefined {
  const [floor, lowest] = [floorOf(cash), lowestOf(cash.days, from)];
  const first = cash.days.find(
    ({ date, balance }) => date >= from && balance !== null && isLess(balance, floor),
  );
  return first && lowest && { date: first.date, amount: sum([floor, negated(lowest.balance)]) };
}

/** The days of the group, or of one bank account. */
export interface Outlook {
  title: string;
  asset: string;
  bankAccountId?: string;
  days: CashDay[];
  today: string;
  /** The last day that statements vouch for. */
  knownThrough: string;
  overdraft?: string | null;
  shortage?: Shortage;
}

export function outlookOfGroup(
  { currency, days, bankAccounts, unconverted }: CashView,
  parts: Outlook[],
): Outlook {
  const counted = bankAccounts.filter(({ bankAccountId }) => !unconverted.includes(bankAccountId));
  const [knownThrough = ''] = counted.flatMap(({ asOf }) => asOf ?? []).sort();
  // The same for every reader, wherever they are.
  const latest = parts
    .map((part) => part.today)
    .sort()
    .at(-1);
  return { title: 'The group', asset: currency, days, today: latest ?? today(), knownThrough };
}

export function outlookOf(cash: BankCash, bankAccount: BankAccount): Outlook {
  const [{ bankAccountId, asset, days, asOf, overdraft }, day] = [
    cash,
    today(bankAccount.timeZone),
  ];
  return {
    title: bankAccountTitle(bankAccount),
    asset,
    bankAccountId,
    days,
    today: day,
    knownThrough: asOf ?? '',
    overdraft,
    shortage: shortageOf(cash, day),
  };
}

export function shortageInWords(
  { overdraft }: Pick<Outlook, 'overdraft'>,
  { date }: Shortage,
): string {
  return `${overdraft ? 'Beyond its overdraft' : 'Below zero'} from ${formatDay(date)}`;
}
