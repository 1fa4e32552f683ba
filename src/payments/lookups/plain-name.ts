import { folded } from './folded.js';

// Payments are stored under what this gives, so a change here needs a migration.

const LEGAL_FORMS = new Set(
  `ab ag aktiengesellschaft aps as asa bv bvba cie co company corp corporation cv eg ek eood ev gbr ggmbh gmbh
   haftungsbeschrankt inc incorporated kft kg kgaa lda limited llc llp lp ltd ltda mbh nv ohg oy oyj plc pte pty sa
   sarl sas sasu se sl slu snc spa spzoo sprl srl sro ug vof zrt`.split(/\s+/),
);
// "G. m. b. H." is four words.
const MOST_WORDS_OF_A_FORM = 4;
const CONJUNCTIONS = ['and', 'und', 'et'];

/** A name without case, accents, spacing, punctuation, or the legal forms at its end. */
export function plainName(name: string): string {
  const spaced = folded(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));
  const words = spaced
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word && !CONJUNCTIONS.includes(word));
  for (let count = formAtEnd(words); count > 0; count = formAtEnd(words)) words.splice(-count);
  // So that "Mueller" is "Müller" too.
  return (words.join('') || spaced).replace(/([aou])e/g, '$1');
}

/** How many of the last words make a legal form. A name keeps at least its first word. */
function formAtEnd(words: string[]): number {
  for (let count = Math.min(MOST_WORDS_OF_A_FORM, words.length - 1); count > 0; count--)
    if (LEGAL_FORMS.has(words.slice(-count).join(''))) return count;
  return 0;
}
