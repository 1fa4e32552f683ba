import { isDeepStrictEqual } from 'node:util';
import type { BankLine } from './bank-line.entity.js';

const FIELDS = [
  'valueDate',
  'counterparty',
  'counterpartyAccount',
  'text',
  'remittance',
  'reference',
  'endToEndId',
  'ids',
  'reason',
  'reasonText',
] as const;

// A bank that rewords a line in each report must not make its row grow without end.
const MAX_OTHER_WORDS = 20;

export type LineDetails = Pick<BankLine, (typeof FIELDS)[number] | 'otherWords'>;

/** A line keeps what it was first told, and gains what it lacked. Give the line itself first, if there is one. */
export function detailsOf(sources: Partial<LineDetails>[]): LineDetails {
  const details = {} as LineDetails;
  for (const field of FIELDS)
    details[field] = sources.find((source) => source[field])?.[field] ?? null;
  const own = new Set(wordsOf(details));
  const others = [...new Set(sources.flatMap(wordsOf))].filter((word) => !own.has(word));
  details.otherWords = others.length > 0 ? others.slice(0, MAX_OTHER_WORDS) : null;
  return details;
}

/** All that a deposit's or an advice's reference may be. */
export function wordsOf({
  endToEndId,
  reference,
  text,
  remittance,
  otherWords,
}: Partial<LineDetails>): string[] {
  return [endToEndId, reference, text, remittance, ...(otherWords ?? [])].filter(
    (word) => typeof word === 'string',
  );
}

export function hasDetails(line: LineDetails, details: LineDetails): boolean {
  return (
    FIELDS.every((field) => line[field] === details[field]) &&
    isDeepStrictEqual(line.otherWords, details.otherWords)
  );
}
