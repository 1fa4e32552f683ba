import { toUnits } from '../../money/amounts.js';
import { addDays } from '../../platform/days.js';
import { type Company, HOLDING, SALES, TRADING } from './sample-companies.js';
import type { SampleStaff } from './sample-staff.js';
import { capitalReference, SampleBankAccount, type SampleEntry } from './sample-statements.js';

const WEEKS = 6;

// By the days before a week's end: its share of the company's capital, in thousandths.
const WEEKLY: [daysBefore: number, thousandths: bigint, party: string, text: string][] = [
  [5, 61n, 'Example Marketplace', 'Payout'],
  [4, -74n, 'Example Wholesale', 'Direct debit'],
  [2, 38n, 'Example Marketplace', 'Payout'],
  [1, -19n, 'Example Leasing', 'Fleet'],
];
const RULES = [
  { direction: 'credit', text: 'Example Marketplace', code: '4000' },
  { direction: 'debit', text: 'Example Wholesale', code: '5000' },
  { direction: 'debit', text: 'Example Leasing', code: '6500' },
];

/** The British company is beyond its overdraft from the twelfth day, until a customer pays. */
const EXPECTED: [
  Company,
  daysAhead: number,
  amount: string,
  party: string,
  reference: string,
  code: string,
][] = [
  [HOLDING, 3, '48200.00', 'Example Retail AG', 'INV-9011', '1200'],
  [HOLDING, 9, '-62400.00', 'Example Tax Office', 'VAT-4471', '3800'],
  [HOLDING, 19, '91500.00', 'Example Stores GmbH', 'INV-9015', '1200'],
  [HOLDING, 27, '-38000.00', 'Example Bank', 'LOAN-2210', '3150'],
  [TRADING, 5, '-96000.00', 'Example Revenue Service', 'VAT-7702', '3800'],
  [TRADING, 12, '-185000.00', 'Example Estates Ltd', 'WAREHOUSE-1', '0200'],
  [TRADING, 23, '142000.00', 'Example Grocers plc', 'INV-5120', '1200'],
  [SALES, 7, '27500.00', 'Example Outfitters Inc', 'INV-3044', '1200'],
];

/** Weeks of statements up to yesterday, in which the capital comes in and rules book the rest. */
export async function addPastWeeks(
  staff: SampleStaff,
  company: Company,
  bankAccountId: string,
  today: string,
): Promise<SampleBankAccount> {
  const [{ account, asset }, bank] = [company, new SampleBankAccount(company)];
  const capital = toUnits(company.capital, asset);
  for (const rule of RULES)
    await staff.post('accountant', 'bank/rules', { ...rule, bankAccountId, account });
  for (let week = 0; week < WEEKS; week++) {
    const end = addDays(today, 7 * (week + 1 - WEEKS) - 1);
    const entries: SampleEntry[] = WEEKLY.map(([daysBefore, thousandths, party, text], index) => ({
      day: addDays(end, -daysBefore),
      // No two weeks are quite alike.
      units: (capital * thousandths) / 1000n + BigInt(((week + 1) * 7919 * (index + 3)) % 90_000),
      party,
      text,
    }));
    if (week === 0)
      entries.unshift({ day: addDays(end, -6), units: capital, text: capitalReference(company) });
    await staff.post('accountant', 'bank/messages', bank.statement(end, entries));
  }
  return bank;
}

/** An overdraft, a squeeze ahead, and last month closed for one company. */
export async function addOutlook(
  staff: SampleStaff,
  idOf: (company: Company) => string,
  today: string,
): Promise<void> {
  await staff.post('admin', `bank-accounts/${idOf(TRADING)}`, { overdraft: '25000.00' }, 'PATCH');
  const items = EXPECTED.map(([company, daysAhead, amount, counterparty, reference, code]) => ({
    bankAccountId: idOf(company),
    account: company.account,
    date: addDays(today, daysAhead),
    amount,
    counterparty,
    reference,
    code,
  }));
  await staff.post('accountant', 'expected/batch', { items });
  await staff.post('accountant', `bank-accounts/${idOf(SALES)}/close`, {
    through: addDays(`${today.slice(0, 7)}-01`, -1),
  });
}
