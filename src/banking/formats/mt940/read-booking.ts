import { looksLikeIban } from '../../../parties/iban.js';
import { quoted } from '../bank-text.js';
import { type TextEntry, dayOf } from '../text-statement.js';
import { SWIFT_MARKS } from '../transaction-codes.js';
import { type Mt940Field, decimalOf, faultIn, moneyOf } from './fields.js';
import { readInformation } from './read-information.js';

// The value date, the entry date, the mark, a funds letter, the amount, the type, and the references.
const STATEMENT_LINE =
  /^(\d{6})(\d{4}| {4})?(R?[CD])[A-Z]? *(\d+(?:[,.]\d*)?|,\d+)(?:([A-Z].{0,3})(.*))?$/;
// These say only that :86: has the reference.
const POINTER = /^(EREF|KREF|MARF|MREF|PREF)\+?$/;
const ORIGINAL_AMOUNT = /\/OCMT\/([A-Z]{3})(\d+(?:,\d*)?)/;

/** A :61: with the lines of its :86:. Undefined if it has no real date, and no `dayIfNone` is given. */
export function readBooking(
  field: Mt940Field,
  information: string[],
  opening: { asset: string; day: string | undefined },
  dayIfNone?: string,
): TextEntry | undefined {
  const [first = '', ...more] = field.lines.map((line) => line.trim());
  const [, valued, entered, mark, amount, type = '', rest = ''] = STATEMENT_LINE.exec(first) ?? [];
  if (!amount || !mark)
    throw faultIn(
      field,
      `is ${quoted(first)}, and not a date, C, D, RC or RD, an amount and a type`,
    );
  const { units } = moneyOf(field, amount, opening.asset);
  const valueDate = dayOf(valued);
  const day = nearestDay(entered, valueDate ?? opening.day) ?? valueDate ?? dayIfNone;
  if (!day) return undefined;
  const [customers = '', ...banks] = rest.split('//').map((part) => part.trim());
  const details = readInformation(information);
  const supplement = more.join(' ');
  const isAccount = looksLikeIban(supplement);
  const [, currency, original] =
    ORIGINAL_AMOUNT.exec(supplement) ?? ORIGINAL_AMOUNT.exec(information.join('')) ?? [];
  // Each field is named, since copying an object is slow.
  return {
    endToEndId: details.endToEndId,
    counterparty: details.counterparty,
    remittance: details.remittance,
    reason: details.reason,
    units: mark === 'D' || mark === 'RC' ? -units : units,
    day,
    valueDate,
    bankReference: banks.join('//'),
    references: POINTER.test(customers) ? details.references : [...details.references, customers],
    counterpartyAccount: details.counterpartyAccount ?? (isAccount ? supplement : undefined),
    notes: isAccount ? details.notes : [...details.notes, supplement],
    mark: mark.startsWith('R') ? 'reversal' : (details.mark ?? SWIFT_MARKS[type.slice(1)]),
    instructedAmount: original ? { value: decimalOf(original), currency } : undefined,
  };
}

/** The entry date has no year, and may lie across New Year from the value date. */
function nearestDay(mmdd: string | undefined, near: string | undefined): string | undefined {
  if (!mmdd || !near) return undefined;
  const monthsLater = Number(mmdd.slice(0, 2)) - Number(near.slice(5, 7));
  const year = Number(near.slice(0, 4)) + Number(monthsLater < -6) - Number(monthsLater > 6);
  return dayOf(String(year).slice(2) + mmdd);
}
