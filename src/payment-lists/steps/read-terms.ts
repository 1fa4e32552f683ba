import { quoted } from '../../banking/formats/bank-text.js';
import type { Entry } from '../table/read-entries.js';
import { calendarDate } from '../../platform/validation/rules.js';
import { type Complaint, type ImportFault, faultAt, settledByIgnoring } from '../faults.js';
import type { Payer } from '../payer-finder.js';
import type { Cell } from '../sheets/sheet.js';
import { type TermColumn, saysHold } from '../table/term-columns.js';
import { typedText } from './cell-values.js';

const NOT_HELD = /^(|0|no|nein|false)$/i;
const NOT_RELEASED = /^(0|n|no|nein|non|nee|false)$/i;
const RELEASED = /^(1|x|y|yes|j|ja|oui|true)$/i;
const CREDIT_NOTE = /^(credit|credit note|credit memo|gutschrift|avoir|creditnota)$/i;
const WRITTEN_DAY =
  /^(?:(?<y>\d{4})[-/](?<m>\d\d)[-/](?<d>\d\d)|(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4}))(?:[ T]00:00[\d:.]*Z?)?$/;
// More can only be values that differ, and each costs a query.
const MAX_SPELLINGS = 5;

/** What a list says of its whole plan. */
export interface ListTerms {
  executionDate?: string;
  payer?: Payer;
}

/** A column's cell in each payment's row. */
interface Column extends TermColumn {
  cells: { row: number; cell: Cell | undefined; text: string }[];
}

/** Adds a fault for each row that is not to be paid, and where rows ask for different plans. */
export async function readTerms(
  termColumns: TermColumn[],
  payments: Entry[],
  findPayer: (text: string) => Promise<Payer | Complaint>,
  faults: ImportFault[],
): Promise<ListTerms> {
  const terms: ListTerms = {};
  for (const [index, termColumn] of termColumns.entries()) {
    const { term, header } = termColumn;
    const cells = payments.flatMap(({ row, fault, termCells: { [index]: cell } }) =>
      fault ? [] : { row, cell, text: cell ? typedText(cell) : '' },
    );
    const column = { ...termColumn, cells };
    const complain = (row: number | undefined, complaint: string | Complaint): undefined =>
      void faults.push(
        faultAt(
          { row, header },
          typeof complaint === 'string' ? settledByIgnoring(header, complaint) : complaint,
        ),
      );
    if (cells.every(({ text }) => text === '')) continue;
    for (const { row, text } of markedRows(column))
      complain(
        row,
        `is ${text ? quoted(text) : 'empty'}, so the row may not be meant to be paid; if it is not, delete it`,
      );
    if (term === 'side')
      onlyValue(
        column,
        ({ text }) => text.toLowerCase(),
        'so some rows may be credits, which are not to be paid',
        complain,
      );
    if (term === 'executionDate') {
      const day = readDay(column, complain);
      if (day && day !== (terms.executionDate ??= day))
        complain(undefined, 'differs from another column of execution dates');
    }
    if (term === 'account') {
      const payer = await readPayer(column, findPayer, complain);
      if (payer && payer.account !== (terms.payer ??= payer).account)
        complain(undefined, 'differs from another column of paying accounts');
      if (payer && payer.fromAssets.size > 0) terms.payer = payer;
    }
  }
  return terms;
}

type Complain = (row: number | undefined, complaint: string | Complaint) => undefined;

function markedRows({ term, cells }: Column): Column['cells'] {
  if (term === 'hold')
    return cells.filter(({ cell, text }) => !NOT_HELD.test(cell?.number ?? text));
  if (term === 'release') {
    const isTicked = cells.some(({ text }) => RELEASED.test(text));
    return cells.filter(({ text }) => NOT_RELEASED.test(text) || (isTicked && text === ''));
  }
  if (term !== 'status') return [];
  // A whole list of credits is one of credit transfers.
  const isMixed = cells.some(({ text }) => !CREDIT_NOTE.test(text));
  return cells.filter(({ text }) => saysHold(text) || (isMixed && CREDIT_NOTE.test(text)));
}

/** The first row that differs is the fault. */
function onlyValue(
  { cells }: Column,
  valueOf: (cell: Column['cells'][number]) => string,
  why: string,
  complain: Complain,
): string | undefined {
  const [first] = cells;
  if (!first) return undefined;
  const other = cells.find((cell) => valueOf(cell) !== valueOf(first));
  if (!other) return valueOf(first);
  const shown = (text: string): string => (text ? quoted(text) : 'empty');
  return complain(
    other.row,
    `is ${shown(other.text)}, and ${shown(first.text)} in row ${first.row}, ${why}`,
  );
}

function readDay(column: Column, complain: Complain): string | undefined {
  const dayIn = ({ cell, text }: Column['cells'][number]): string => {
    const { y, m, d, year = y, month = m, day = d } = WRITTEN_DAY.exec(text)?.groups ?? {};
    return (
      cell?.day ?? (year ? `${year}-${month?.padStart(2, '0')}-${day?.padStart(2, '0')}` : text)
    );
  };
  const unreadable = column.cells.find(
    (cell) => cell.text && calendarDate.faultIn(dayIn(cell), {}),
  );
  if (unreadable)
    return complain(
      unreadable.row,
      `is ${quoted(unreadable.text)}, and no real date written like 2026-03-31 or 31.03.2026`,
    );
  return onlyValue(
    column,
    dayIn,
    'while a plan has one execution date; make a list for each',
    complain,
  );
}

async function readPayer(
  column: Column,
  findPayer: (text: string) => Promise<Payer | Complaint>,
  complain: Complain,
): Promise<Payer | undefined> {
  const payers = new Map<string, Payer>();
  for (const { row, text } of column.cells) {
    if (!text || payers.has(text) || payers.size === MAX_SPELLINGS) continue;
    const found = await findPayer(text.replace(/[\p{Cc}\p{Surrogate}]/gu, ' '));
    if ('message' in found) return complain(row, found.option ? found : found.message);
    payers.set(text, found);
  }
  const nameOf = ({ text }: { text: string }): string => {
    const payer = payers.get(text);
    return payer ? JSON.stringify([payer.account, ...payer.fromAssets]) : text;
  };
  return onlyValue(column, nameOf, 'while one account pays a plan; make a list for each', complain)
    ? [...payers.values()][0]
    : undefined;
}
