import { type Fault, Refusal } from '../platform/errors/refusal.js';
import type { ByField, FieldName } from './fields.js';
import type { ImportOptions } from './import-options.js';

/** What is wrong, as the rest of a sentence, and the query parameter that would settle it. */
export interface Complaint {
  message: string;
  option?: keyof ImportOptions;
  /** The message without the parameter, for people who are given a control in its place. */
  cause?: string;
  /** Of the option `account`: those that would settle it. */
  accounts?: string[];
}

export function settledBy(option: keyof ImportOptions, cause: string, wayOut: string): Complaint {
  return { message: `${cause}; ${wayOut}`, option, cause };
}

export interface ImportFault extends Fault, Complaint {
  row: number | null;
  column: string | null;
}

/** What has been found out about the file, so that the caller can offer a choice. */
export interface Findings {
  headers?: string[];
  columns?: ByField<string>;
  sheet?: string;
  sheets?: string[];
}

interface Location {
  row?: number;
  field?: FieldName;
  /** The field's name stands in if the file has no such column. */
  header?: string;
}

export function faultAt({ row, field, header }: Location, complaint: Complaint): ImportFault {
  return { row: row ?? null, column: header ?? field ?? null, path: field ?? '', ...complaint };
}

export function refuseImport(
  faults: ImportFault[],
  findings: Findings = {},
  subject: (fault: ImportFault) => string = subjectOf,
): Refusal {
  const errors = faults.toSorted((a, b) => (a.row ?? 0) - (b.row ?? 0));
  const [first] = errors.map((fault) => `${subject(fault)} ${fault.message}`);
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more in "errors")` : '';
  return new Refusal('validation_failed', `${first}${more}.`, { errors, ...findings });
}

export function refuseFile(complaint: Complaint, findings?: Findings): Refusal {
  return refuseImport([faultAt({}, complaint)], findings);
}

function subjectOf({ row, column }: ImportFault): string {
  if (row === null) return column === null ? 'The file' : `The column "${column}"`;
  return column === null ? `Row ${row}` : `In row ${row}, "${column}"`;
}

export function listOf(names: string[]): string {
  return names.map((name) => `"${name}"`).join(', ');
}

export function settledByIgnoring(name: string, cause: string): Complaint {
  return settledBy('ignore', cause, `to leave it out, add ?ignore=${encodeURIComponent(name)}`);
}
