import { parse } from 'csv-parse/browser/esm/sync';
import { FieldFault } from '../api/errors';
import type { Schemas } from '../api/types';
import { isZero } from '../format/amounts';
import { readSignedAmount } from '../format/typed-amount';
import { readDay } from '../format/typed-day';

export type PastedItem = Omit<Schemas['CreateExpectedDto'], 'bankAccountId' | 'account'>;

const COLUMN_COUNT = 5;

/** Rows as a spreadsheet puts them on the clipboard, with or without their headers. Each fault names its row. */
export function pastedItems(
  text: string,
  asset: string,
): { items: PastedItem[]; faults: string[] } {
  const [items, faults, rows]: [PastedItem[], string[], string[][] | undefined] = [
    [],
    [],
    rowsIn(text),
  ];
  if (!rows) return { items, faults: ['a quotation mark is not closed'] };
  for (const [index, cells] of rows.entries()) {
    const isHeader = index === 0 && !/\d/.test(cells.slice(0, 2).join(''));
    if (isHeader || cells.every((cell) => cell === '')) continue;
    try {
      items.push(itemOf(cells, asset));
    } catch (fault) {
      if (!(fault instanceof FieldFault)) throw fault;
      faults.push(`row ${index + 1}: the ${fault.path} ${fault.message}`);
    }
  }
  return { items, faults };
}

export function readPastedItems(text: string, asset: string): PastedItem[] {
  const {
    items,
    faults: [fault],
  } = pastedItems(text, asset);
  if (fault ?? items.length === 0) throw new FieldFault('rows', fault ?? 'paste at least one row');
  return items;
}

/** Only the bank account's own currency, so that another's is a fault. */
function withoutCurrency(amount: string, currency: string): string {
  const format = new Intl.NumberFormat('en', {
    style: 'currency',
    currency: currency || 'XXX',
    currencyDisplay: 'narrowSymbol',
  });
  const symbol = format.formatToParts(0).find(({ type }) => type === 'currency')?.value ?? '';
  return amount.toUpperCase().replace(currency, '').replace(symbol.toUpperCase(), '');
}

function rowsIn(text: string): string[][] | undefined {
  try {
    const rows = parse(text, {
      delimiter: text.includes('\t') ? '\t' : ';',
      relaxColumnCount: true,
      relaxQuotes: true,
    });
    return rows.map((cells) => cells.map((cell) => cell.trim()));
  } catch {
    return undefined;
  }
}

function itemOf(cells: string[], asset: string): PastedItem {
  const [day = '', typedAmount = '', reference = '', counterparty, code] = cells;
  if (cells.length === 1)
    throw new FieldFault('columns', 'must be set apart by tabs or semicolons');
  if (cells.slice(COLUMN_COUNT).some(Boolean))
    throw new FieldFault('columns', `must be ${COLUMN_COUNT} at most`);
  const [date, amount] = [
    readDay(day, 'day'),
    readSignedAmount(withoutCurrency(typedAmount, asset), 'amount'),
  ];
  const [missing] =
    Object.entries({ day: date, amount, reference }).find(([, value]) => !value) ?? [];
  if (missing) throw new FieldFault(missing, 'is missing');
  if (isZero(amount)) throw new FieldFault('amount', 'must not be zero');
  return {
    date,
    amount,
    reference,
    counterparty: counterparty || undefined,
    code: code || undefined,
  };
}
