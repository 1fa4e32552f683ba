import { folded } from '../lookups/lookup-keys.js';

// "RE1001" is the two words of "RE-1001", since spacing and punctuation do not count.
const WORD = /\d+|\p{L}+/gu;

/** Texts can be alike only if these are equal. Payments are stored under them, so a change needs a migration. */
export function digitsOf(text: string): string {
  return folded(text).replace(/\D/g, '');
}

/** A text in lower case, without accents, spacing or punctuation. */
export function wordsOf(text: string): string[] {
  return folded(text).match(WORD) ?? [];
}

/** Whether the texts are equal, or one is the other with words added that hold no digit. */
export function areAlike(a: string[], b: string[]): boolean {
  return canSpell(a, b.join('')) || canSpell(b, a.join(''));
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
