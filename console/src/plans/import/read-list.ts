import { api, bodyOf, fileBody } from '../../api/client';
import { problemIn } from '../../api/errors';
import type { Schemas } from '../../api/types';
import { type ColumnChoices, recallColumns } from './remembered-columns';

export type Imported = Schemas['ImportView'];
export type ImportedOrder = Schemas['ImportedOrderView'];
export type Fault = Schemas['FieldFault'];

/** What the person has said about how to read the file. Empty means that the API works it out. */
export interface Choices {
  asset: string;
  decimal: '' | 'comma' | 'point';
  sheet: string;
  encoding: string;
  /** Undefined until one is chosen by hand for this file. */
  columns?: ColumnChoices;
  /** The columns, or elements of a pain.001, that are left out. */
  ignore: string[];
  account: string[];
}

export const NO_CHOICES: Choices = {
  asset: '',
  decimal: '',
  sheet: '',
  encoding: '',
  ignore: [],
  account: [],
};

export interface Reading {
  payments?: Imported;
  order?: ImportedOrder;
  faults: Fault[];
  headers: string[];
  columns: Record<string, string>;
  sheet?: string;
  sheets: string[];
  /** The choices of an earlier visit that it was read with. */
  remembered?: ColumnChoices;
}

/** A file that has been chosen, as it was at that moment. */
export interface Upload {
  name: string;
  content: Blob;
  /** The same for the same bytes, so that the file finds its own form again, and no other file's. */
  checksum: string;
  isXml: boolean;
}

export async function uploadOf(file: File): Promise<Upload> {
  // The API refuses anything larger, and says so.
  const bytes = new Uint8Array(await file.slice(0, 6 * 2 ** 20).arrayBuffer());
  const checksum = bytes.reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0);
  const isXml = /^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 100)));
  return {
    name: file.name,
    content: new Blob([bytes]),
    checksum: `${bytes.length} ${checksum}`,
    isXml,
  };
}

export async function readPaymentList({ content }: Upload, choices: Choices): Promise<Reading> {
  const reading = await readWith(content, choices);
  const remembered = choices.columns ? undefined : recallColumns(reading.headers);
  return remembered
    ? { ...(await readWith(content, { ...choices, columns: remembered })), remembered }
    : reading;
}

/** Faults are an ordinary outcome here, and come with the headers that help to mend them. */
async function readWith(content: Blob, choices: Choices): Promise<Reading> {
  const columns = Object.entries(choices.columns ?? {}).map((pair) => pair.join(':'));
  const query = {
    asset: choices.asset || undefined,
    decimal: choices.decimal || undefined,
    sheet: choices.sheet || undefined,
    encoding: choices.encoding || undefined,
    columns: columns.join(',') || undefined,
    ignore: choices.ignore,
    account: choices.account,
  };
  try {
    const read = await bodyOf(
      api.POST('/api/plans/import', {
        params: { query },
        ...fileBody(content, 'application/octet-stream'),
      }),
    );
    if ('plans' in read) return { order: read, faults: [], headers: [], columns: {}, sheets: [] };
    const { headers, columns, sheet, sheets = [] } = read;
    return { payments: read, faults: [], headers, columns, sheet, sheets };
  } catch (error) {
    const problem = problemIn(error);
    if (!problem?.errors) throw error;
    const { errors: faults, headers = [], columns = {}, sheet, sheets = [] } = problem;
    return { faults, headers, columns, sheet, sheets };
  }
}
