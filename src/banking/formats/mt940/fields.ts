import { MAX_AMOUNT_DIGITS, type Money, hasMoreDigitsThan } from '../../../money/amounts.js';
import { type TextLine, UnreadableMessage, exactMoney } from '../bank-report.js';
import { quoted, shortened } from '../bank-text.js';

export interface Mt940Field {
  tag: string;
  /** Where it starts in the file. */
  line: number;
  lines: string[];
}

// The format allows six lines of 65 characters. What is beyond these limits is left unread.
const MAX_LINES = 100;
const MAX_LINE_LENGTH = 4000;
const BETWEEN_STATEMENTS = /(?:^|\{4:)[ \t]*:(20|21|25P?|28C?|13D|34F|6[02][FM]|61|6[45]|86|NS):/;
// A wrapped line such as ":20:15 Uhr" looks like a field, so only what may follow counts as one here.
const WITHIN_STATEMENT = /^[ \t]*:(6[0-2][FM]?|86|NS):/;

/** Each field with the lines that continue it. What stands before the first is a preamble. */
export function* fieldsOf(lines: Iterable<TextLine>): Generator<Mt940Field> {
  let field: Mt940Field | undefined;
  let pattern = BETWEEN_STATEMENTS;
  // A text may be wrapped at a space, which then counts. But no balance ends in one, unless every line is padded.
  let isPadded = false;
  for (const { number, text: whole } of lines) {
    const text: string = shortened(isPadded ? whole.trimEnd() : whole, MAX_LINE_LENGTH);
    const start = pattern.exec(text);
    if (!start?.[1]) {
      if (field && field.lines.length < MAX_LINES) field.lines.push(text);
      continue;
    }
    if (field) yield field;
    field = { tag: start[1], line: number, lines: [text.slice(start.index + start[0].length)] };
    if (field.tag.startsWith('60')) [pattern, isPadded] = [WITHIN_STATEMENT, /\s$/.test(whole)];
    if (field.tag.startsWith('62')) pattern = BETWEEN_STATEMENTS;
  }
  if (field) yield field;
}

export function moneyOf(field: Mt940Field, amount: string, currency: string): Money {
  const money = exactMoney({ value: decimalOf(amount), currency });
  if (money && !hasMoreDigitsThan(MAX_AMOUNT_DIGITS, money)) return money;
  throw faultIn(
    field,
    `has ${quoted(`${currency} ${amount}`)}, which is no exact amount of a known currency`,
  );
}

/** `500,` and `,5` as `500` and `0.5`. */
export function decimalOf(amount: string): string {
  const [whole, decimals] = amount.split(/[,.]/);
  return (whole?.replace(/^0+/, '') || '0') + (decimals ? `.${decimals}` : '');
}

export function unreadable(fault: string): UnreadableMessage {
  return new UnreadableMessage(`is an MT940 that ${fault}`);
}

export function faultIn({ tag, line }: Mt940Field, fault: string): UnreadableMessage {
  return new UnreadableMessage(`is an MT940 whose :${tag}: in line ${line} ${fault}`);
}
