import { findAsset } from '../../money/assets.js';
import type { PayStep } from '../../plans/dto/pay-step.dto.js';
import { MAX_STEPS } from '../../plans/dto/step-amount.js';
import { type Complaint, type ImportFault, faultAt, refuseFile, refuseImport } from '../faults.js';
import { type FieldName, entriesOf } from '../fields.js';
import type { ImportOptions } from '../import-options.js';
import type { ImportView } from '../import.view.js';
import type { PayerFinder } from '../payer-finder.js';
import { STRIKE_MARK } from '../sheets/sheet.js';
import { currencyMarksOfHeader } from '../table/known-headers.js';
import type { Entry } from '../table/read-entries.js';
import { TOO_MANY_PAYMENTS, type Table } from '../table/read-table.js';
import { amountReader } from './read-amounts.js';
import { type FileContext, readPayment } from './read-payment.js';
import { readTerms } from './read-terms.js';
import {
  endsInTotal,
  faultInTotal,
  isTotal,
  isTotalWithAccount,
  splitOffTotals,
  totalsOfSteps,
} from './totals.js';

const STRUCK_BY_RULE =
  'and any below it may be struck through by conditional formatting, which cannot be worked out here; delete the rows that are, and then that rule';

/** Gives every payment of the table as a valid step, or refuses with every fault. */
export async function readSteps(
  table: Table,
  options: ImportOptions,
  payers: PayerFinder,
): Promise<ImportView> {
  const { sheet, sheets, headers, columns, ignoredColumns } = table;
  const findings = { headers, columns, sheet, sheets };
  const { payments, totals: totalRows } = splitOffTotals(table.entries);
  if (payments.length > MAX_STEPS) throw refuseFile({ message: TOO_MANY_PAYMENTS }, findings);
  if (payments.length + table.faults.length === 0) {
    throw refuseFile({ message: 'has no payments below its header' }, findings);
  }

  const file = contextOf(table, options);
  const faults: ImportFault[] = [...table.faults];
  const complain = ({ row }: Entry, complaint: Complaint, field?: FieldName): void => {
    faults.push(faultAt({ row, field, header: field && columns[field] }, complaint));
  };

  const ruled = payments.find(({ cells }) => Object.values(cells).some((cell) => cell.mayBeStruck));
  if (ruled) complain(ruled, { message: STRUCK_BY_RULE });

  const steps: PayStep[] = [];
  let areAmountsSure = faults.length === 0;
  for (const [index, entry] of payments.entries()) {
    const message = faultInRow(entry, payments[index - 1]);
    if (message) {
      complain(entry, { message });
      areAmountsSure = false;
      continue;
    }
    const { step, complaints } = readPayment(entry, file);
    for (const [field, complaint] of entriesOf(complaints)) complain(entry, complaint, field);
    if (complaints.amount ?? complaints.currency) areAmountsSure = false;
    steps.push(step);
  }

  const assets = [...new Set(steps.flatMap(({ asset }) => findAsset(asset)?.code ?? []))];
  const { executionDate, payer } = await readTerms(
    table.termColumns,
    payments,
    (text) => payers.byCell(text, assets),
    faults,
  );
  for (const step of steps) step.fromAsset = payer?.fromAssets.get(step.asset);

  const totals = areAmountsSure ? totalsOfSteps(steps) : undefined;
  for (const entry of totalRows) {
    const complaint = faultInTotal(entry, totals, file);
    if (complaint) complain(entry, complaint, 'amount');
  }
  if (faults.length > 0 || !totals) throw refuseImport(faults, findings);
  const rows = payments.map(({ row }) => row);
  if (endsInTotal(steps, totals)) {
    const message =
      'is named like a total and equals the sum, but has an account; clear the account';
    throw refuseImport([faultAt({ row: rows.at(-1) }, { message })], findings);
  }
  return {
    steps,
    rows,
    totals,
    columns,
    ignoredColumns,
    headers,
    sheet,
    sheets,
    executionDate,
    account: payer?.account,
  };
}

function contextOf(
  { sheet, columns, entries, isEncodingGuessed }: Table,
  options: ImportOptions,
): FileContext {
  return {
    columns,
    isCsv: sheet === undefined,
    isEncodingGuessed,
    asset: columns.currency === undefined ? options.asset : undefined,
    headerMarks: currencyMarksOfHeader(columns.amount ?? ''),
    readAmount: amountReader(entries, options.decimal),
  };
}

function faultInRow(entry: Entry, previous: Entry | undefined): string | undefined {
  if (entry.fault) return entry.fault;
  if (entry.isHidden) return 'is hidden, or filtered out; show it to pay it, or delete it';
  if (
    Object.values(entry.cells).some(({ isStruck, text }) => isStruck ?? text.includes(STRIKE_MARK))
  ) {
    return 'has text that is struck through; delete the row if it is not to be paid, or else that text or its line';
  }
  if (isTotal(entry)) return 'has no account; complete it if it is a payment, and remove it if not';
  if (previous && isTotalWithAccount(entry, previous)) {
    return 'is named like a total, but has the account of the row above; clear the account';
  }
  return undefined;
}
