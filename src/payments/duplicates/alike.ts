import { folded } from '../lookups/folded.js';

// "RE1001" is the two words of "RE-1001", since spacing and punctuation do not count.
const WORD = /\d+|\p{L}+/gu;

/** Texts can be alike only if these are equal. Payments are stored under them, so a change needs a migration. */
export function digitsOf(text: string): string {
  return folded(text).replace(/\D/g, '');
}

/** A text in lower case, without accents, spacing or punctuation. */
function wordsOf(text: string): string[] {
  return folded(text).match(WORD) ?? [];
}

/** Compares many texts with each other, and splits each into its words only once. */
export class Texts {
  private readonly known = new Map<string, { words: string[]; letters: string }>();

  /** Whether they are equal, or one is the other with words added that hold no digit. */
  areAlike(a: string, b: string): boolean {
    if (a === b) return true;
    const [one, other] = [this.split(a), this.split(b)];
    const [short, long] = one.letters.length <= other.letters.length ? [one, other] : [other, one];
    return standsIn(short.letters, long.letters) && canSpell(long.words, short.letters);
  }

  private split(text: string): { words: string[]; letters: string } {
    const known = this.known.get(text);
    if (known) return known;
    const words = wordsOf(text);
    this.known.set(text, { words, letters: words.join('') });
    return this.split(text);
  }
}

/** Whether the long text has the short one's letters in their order. It rules most pairs out at little cost. */
function standsIn(short: string, long: string): boolean {
  let found = 0;
  for (let index = 0; found < short.length && long.length - index >= short.length - found; index++)
    if (long[index] === short[found]) found++;
  return found === short.length;
}

function canSpell(words: string[], text: string): boolean {
  // Every length of the text's start that the words so far can spell.
  let lengths = new Set([0]);
  for (const word of words) {
    const next = new Set(/\d/.test(word) ? [] : lengths);
    for (const length of lengths) if (text.startsWith(word, length)) next.add(length + word.length);
    if (next.size === 0) return false;
    lengths = next;
  }
  return lengths.has(text.length);
}
