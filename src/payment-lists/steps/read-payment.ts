import { looksLikeIban } from '../../parties/iban.js';
import { findAsset } from '../../money/assets.js';
import { PayStep } from '../../plans/dto/pay-step.dto.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { buildDto } from '../../platform/validation/read-dto.js';
import { compacted } from '../../platform/validation/rules.js';
import { currenciesOf } from '../currency-marks.js';
import { type Complaint, settledBy } from '../faults.js';
import { type ByField, FIELDS, type FieldName, entriesOf } from '../fields.js';
import type { Cell } from '../sheets/sheet.js';
import type { Entry } from '../table/read-entries.js';
import { faultInCell, mayHaveLostDigits, typedText, valueOf } from './cell-values.js';
import { hasLettersOfOtherCodePage, hasSignInWord, mayBeMisdecoded } from './misdecoded-name.js';
import type { Amount } from './read-amounts.js';

/** What holds for every row of a file. */
export interface FileContext {
  columns: ByField<string>;
  isCsv: boolean;
  isEncodingGuessed: boolean;
  /** The currency of a file that has no column for it. */
  asset?: string;
  /** The currencies that the amount's header names. */
  headerMarks: string[];
  readAmount(cell: Cell | undefined): Amount | Complaint;
}

/** The step is valid only if there is no complaint. A field gets its first complaint alone. */
export interface PaymentReading {
  step: PayStep;
  complaints: ByField<Complaint>;
}

export function readPayment({ cells, mergedFields }: Entry, file: FileContext): PaymentReading {
  const complaints: ByField<Complaint> = {};
  const values: ByField<string> = {};
  for (const [field, cell] of entriesOf(cells)) {
    const fault = faultInCell(field, cell);
    if (fault) complaints[field] = fault;
    values[field] = valueOf(field, cell);
  }
  if (file.isCsv && cells.accountNumber && mayHaveLostDigits(cells.accountNumber)) {
    const cause =
      'may have been damaged by the spreadsheet, which keeps only 15 digits of a number';
    complaints.accountNumber = { message: `${cause}; if it is right, put a space in it` };
  }

  values.currency = currencyOf(cells, file);
  const amount = file.readAmount(cells.amount);
  if ('message' in amount) complaints.amount = amount;
  else {
    values.amount = amount.decimal;
    const clash = currencyClash(values.currency, amount, file);
    if (clash) complaints.amount = clash;
  }

  // Lists that mix countries keep IBANs and other numbers in one column.
  const isIbanElsewhere = !values.IBAN && looksLikeIban(values.accountNumber ?? '');
  if (isIbanElsewhere) values.IBAN = values.accountNumber;
  if (compacted(values.accountNumber ?? '') === compacted(values.IBAN ?? '')) {
    delete values.accountNumber;
  }

  const misdecoded = file.isEncodingGuessed && misdecodedField(values);
  if (misdecoded) {
    const cause = `is read as "${values[misdecoded]}", and the file may be in another encoding than Windows-1252`;
    complaints[misdecoded] ??= settledBy(
      'encoding',
      cause,
      'save it as UTF-8, or name its ?encoding=, such as windows-1250 or windows-1252',
    );
  }
  // A list that mixes countries may give every account a type.
  if (!values.routingNumber) delete values.accountType;
  for (const field of mergedFields) {
    complaints[field] = {
      message: 'is merged with the cell above; unmerge it, and fill in each row',
    };
  }

  const faults: Fault[] = [];
  const step = buildDto(PayStep, stepOf(values), { path: '', faults });
  for (const { path, message } of faults) {
    const field = fieldAt(path);
    const isInAccountColumn = field === 'IBAN' && (isIbanElsewhere || !file.columns.IBAN);
    complaints[isInAccountColumn ? 'accountNumber' : field] ??= withWayOut(
      field,
      message,
      cells,
      file,
    );
  }
  return { step, complaints };
}

function misdecodedField(values: ByField<string>): FieldName | undefined {
  const iban = compacted(values.IBAN ?? '');
  if (mayBeMisdecoded(values.name ?? '', iban)) return 'name';
  return (['street', 'town', 'remittance'] as const).find((field) => {
    const text = values[field] ?? '';
    return hasSignInWord(text) || (field !== 'remittance' && hasLettersOfOtherCodePage(text, iban));
  });
}

export function currencyOf({ currency }: ByField<Cell>, file: FileContext): string | undefined {
  if (!currency) return file.asset;
  const [code, another] = currenciesOf(typedText(currency)) ?? [];
  return code && !another ? code : compacted(typedText(currency));
}

function currencyClash(
  asset: string | undefined,
  { currencyMarks }: Amount,
  { headerMarks }: FileContext,
): Complaint | undefined {
  if (asset === undefined || !findAsset(asset)) return undefined;
  const marks = [...currencyMarks, ...headerMarks];
  const other = marks.find((mark) => !currenciesOf(mark)?.includes(asset));
  if (other === undefined) return undefined;
  return {
    message: `is shown in ${other}, but the row's currency is ${asset}; correct one of them`,
  };
}

function stepOf(values: ByField<string>): Record<string, unknown> {
  const { currency, amount, remittance, creditorReference, purpose, ...holder } = values;
  const { street, postCode, town, state, country, ...account } = holder;
  const beneficiary = { ...account, address: { street, postCode, town, state, country } };
  return {
    type: 'pay',
    asset: currency,
    amount,
    beneficiary,
    remittance,
    creditorReference,
    purpose,
  };
}

function fieldAt(path: string): FieldName {
  const last = path.split('.').at(-1);
  return FIELDS.find((field) => field === last) ?? (last === 'asset' ? 'currency' : 'name');
}

/** Adds the likely cause of a broken rule, where it lies in the spreadsheet rather than the value. */
function withWayOut(
  field: FieldName,
  message: string,
  cells: ByField<Cell>,
  { columns }: FileContext,
): Complaint {
  const text = cells[field]?.text.trim() ?? '';
  const remap = (wayOut: string): Complaint => settledBy('columns', message, wayOut);

  if ((field === 'purpose' || field === 'creditorReference') && !columns.remittance) {
    return remap(`if it is the text for the payee, add ?columns=remittance:${columns[field]}`);
  }
  if (field === 'accountNumber' && cells.IBAN) {
    return remap('to ignore this column, add ?columns=accountNumber:');
  }
  if ((field === 'town' || field === 'country') && !columns[field]) {
    const parts = (['street', 'postCode', 'town', 'state', 'country'] as const).filter(
      (part) => columns[part],
    );
    return remap(`to leave the address out, add ?columns=${parts.join(':,')}:`);
  }
  const digits = { sortCode: 6, routingNumber: 9 }[field as string] ?? 0;
  if (/^\d+$/.test(text) && text.length < digits) {
    return { message: `${message}; if it lost its leading zeros, format the column as text` };
  }
  return { message };
}
