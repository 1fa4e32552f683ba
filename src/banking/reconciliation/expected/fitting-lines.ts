import { addTo, groupBy } from '../../../platform/group-by.js';
import type { Line } from '../../statements/lines/line-store.js';
import { areNear } from '../rules/awaited-amounts.js';
import type { ExpectedItem } from './expected-item.entity.js';

type Item = Pick<ExpectedItem, 'amount' | 'date' | 'reference'>;
type FittedLine = Pick<Line, 'amount' | 'bookedOn' | 'text' | 'otherWords'>;

// A word goes on through a hyphen, and a number through a point or a slash: INV-1 is not in INV-1-B or INV-1/2.
const WORD_GOES_ON = /^([\p{L}\p{N}]|-[\p{L}\p{N}]|[./]\d)/u;
const WORD_BEGAN = /([\p{L}\p{N}]|[\p{L}\p{N}]-|\d[./])$/u;

const folded = (text: string): string => text.replace(/\s+/g, ' ').toUpperCase();

/** Each line with the items that it fits, if there are any: of its amount, near its day, and named in its text. It is pure. */
export function itemsByLine<Fitted extends FittedLine, Fitting extends Item>(
  lines: Fitted[],
  items: Fitting[],
): Map<Fitted, Fitting[]> {
  const byAmount = groupBy(
    items.map((item) => ({ item, word: folded(item.reference) })),
    ({ item }) => item.amount,
  );
  const found = new Map<Fitted, Fitting[]>();
  for (const line of lines) {
    const text = [line.text ?? '', ...(line.otherWords ?? [])].map(folded).join('\n');
    for (const { item, word } of byAmount.get(line.amount) ?? [])
      if (holdsWord(text, word) && areNear(item.date, line.bookedOn)) addTo(found, line, item);
  }
  return found;
}

function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const end = at + word.length;
    if (
      !WORD_BEGAN.test(text.slice(Math.max(at - 2, 0), at)) &&
      !WORD_GOES_ON.test(text.slice(end, end + 2))
    )
      return true;
  }
  return false;
}
