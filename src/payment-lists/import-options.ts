import type { ByField } from './fields.js';

export const DECIMAL_MARKS = ['comma', 'point'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** What the caller can say where the file leaves doubt. */
export interface ImportOptions {
  asset?: string;
  /** The header of a field's column; an empty one means that no column holds the field. */
  columns?: ByField<string>;
  decimal?: DecimalMark;
  encoding?: string;
  sheet?: string;
  /** Headers of columns, or tags of a pain.001's elements, to leave out. */
  ignore?: string[];
  /** Whose money it is, where a bank account keeps that of several ledger accounts. */
  account?: string[];
}
