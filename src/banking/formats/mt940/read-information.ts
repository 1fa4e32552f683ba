import type { TextEntry } from '../text-statement.js';
import { readDutchForm } from './dutch-form.js';
import { readGermanForm } from './german-form.js';

/** What :86: says of a booking. */
export type Information = Pick<
  TextEntry,
  | 'endToEndId'
  | 'references'
  | 'counterparty'
  | 'counterpartyAccount'
  | 'remittance'
  | 'notes'
  | 'mark'
  | 'reason'
>;

const FULL_LINE = 65;

/** In the German form, the Dutch one, or free text. The two forms are wrapped anywhere, even inside a word. */
export function readInformation(lines: string[]): Information {
  const unwrapped = lines.join('');
  const structured = readGermanForm(unwrapped) ?? readDutchForm(unwrapped);
  if (structured) return structured;
  const remittance = lines.map((line) => (line.length < FULL_LINE ? `${line} ` : line)).join('');
  return { references: [], remittance, notes: [] };
}
