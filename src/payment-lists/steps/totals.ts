import { formatTotals, toUnits } from '../../money/amounts.js';
import { decimalsOf, findAsset } from '../../money/assets.js';
import { Fraction } from '../../money/fraction.js';
import type { PayStep } from '../../plans/dto/pay-step.dto.js';
import { currenciesOf, currencyMarksIn } from '../currency-marks.js';
import type { Complaint } from '../faults.js';
import { ACCOUNT_FIELDS, type FieldName } from '../fields.js';
import type { Entry } from '../table/read-entries.js';
import { type FileContext, currencyOf } from './read-payment.js';
import { isTotalLabel } from './total-label.js';

export type Totals = Record<string, string>;

/** A file gives every amount as a number. */
export function totalsOfSteps(steps: PayStep[]): Totals {
  return formatTotals(
    steps.map(({ asset, amount }) => ({ asset, units: toUnits(amount as string, asset) })),
  );
}

function hasAccount({ cells }: Entry): boolean {
  return ACCOUNT_FIELDS.some((field) => cells[field] && !isTotalLabel(cells[field].text));
}

function labelOf({ cells }: Entry): string | undefined {
  return Object.values(cells).find(({ text }) => isTotalLabel(text))?.text;
}

/** A row with an amount and no account, that is labelled as a total or not at all. */
export function isTotal(entry: Entry): boolean {
  const { name, amount, remittance, creditorReference } = entry.cells;
  if (entry.fault || !amount || hasAccount(entry)) return false;
  if (name) return isTotalLabel(name.text);
  return labelOf(entry) !== undefined || !(remittance ?? creditorReference);
}

/** "Total" on the payment above's account is a total row into which that account was filled down. */
export function isTotalWithAccount(entry: Entry, previous: Entry): boolean {
  if (!hasAccount(entry) || !isTotalLabel(entry.cells.name?.text ?? '')) return false;
  const isRepeated = (field: FieldName): boolean =>
    entry.cells[field]?.text === previous.cells[field]?.text;
  return !isRepeated('name') && ACCOUNT_FIELDS.every(isRepeated);
}

/** An export that adds up every column of numbers gives its total row an account number too. */
export function endsInTotal(steps: PayStep[], totals: Totals): boolean {
  const last = steps.at(-1);
  if (!last?.beneficiary.accountNumber || steps.length < 3) return false;
  const { asset, amount, beneficiary } = last;
  if (!isTotalLabel(beneficiary.name)) return false;
  return 2n * toUnits(amount as string, asset) === toUnits(totals[asset] ?? '0', asset);
}

/**
 * Parts the payments from the totals that end the list, one a currency. Notes may follow a total,
 * as that proves them to be no payments.
 */
export function splitOffTotals(entries: Entry[]): { payments: Entry[]; totals: Entry[] } {
  const isNote = (entry: Entry): boolean =>
    !entry.fault && !hasAccount(entry) && !entry.cells.amount;
  const end = entries.findLastIndex((entry) => !isNote(entry)) + 1;
  const start = entries.slice(0, end).findLastIndex((entry) => !isTotal(entry)) + 1;
  if (start === end) return { payments: entries, totals: [] };
  return { payments: entries.slice(0, start), totals: entries.slice(start, end) };
}

/** `totals` is undefined if a payment's amount is in doubt, which leaves only the form to check. */
export function faultInTotal(
  entry: Entry,
  totals: Totals | undefined,
  file: FileContext,
): Complaint | undefined {
  const stated = file.readAmount(entry.cells.amount);
  if ('message' in stated) return stated;
  if (!totals) return undefined;

  const marks = [...stated.currencyMarks, ...currencyMarksIn(labelOf(entry) ?? '')];
  const code = currencyOf(entry.cells, file);
  if (code && findAsset(code)) marks.push(code);
  const sums = Object.entries(totals).filter(([asset]) =>
    marks.every((mark) => currenciesOf(mark)?.includes(asset)),
  );
  if (sums.length > 0 && isSumOf(stated.decimal, sums, entry)) return undefined;

  const actual = Object.entries(totals).map(([asset, sum]) => `${asset} ${sum}`);
  const claim = `is taken for the total, as the row has no account, and says ${[...new Set(marks), stated.decimal].join(' ')}`;
  return {
    message: `${claim}, but the payments add up to ${actual.join(' and ')}; correct whichever is wrong`,
  };
}

// The error that adding 1,000 binary numbers can leave in a workbook's own sum, in minor units.
const ROUNDING_NOISE = new Fraction(1n, 100n);

/** A total that names no currency is the plain sum of the column, as a spreadsheet would add it. */
function isSumOf(decimal: string, sums: [asset: string, sum: string][], { cells }: Entry): boolean {
  const stated = Fraction.parse(decimal);
  if (!stated) return false;
  const sum = sums.map(([, each]) => Fraction.of(each)).reduce((a, b) => a.plus(b));
  const minorUnit = new Fraction(
    1n,
    10n ** BigInt(Math.max(...sums.map(([asset]) => decimalsOf(asset)))),
  );
  const noise = cells.amount?.number ? minorUnit.times(ROUNDING_NOISE) : new Fraction(0n);
  return !stated.exceeds(sum.plus(noise)) && !sum.exceeds(stated.plus(noise));
}
