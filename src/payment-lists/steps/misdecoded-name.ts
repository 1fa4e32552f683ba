// Windows uses other code pages than 1252 for the languages of these countries.
const OTHER_CODE_PAGES =
  /^(A[ELZ]|B[AGHY]|C[YZ]|E[EG]|G[ER]|H[RU]|I[LQ]|JO|K[WZ]|L[BTVY]|M[DEKN]|OM|P[LS]|QA|R[OSU]|S[ADIK]|TR|UA|XK|YE)/;
const SIGN = String.raw`[^\0-\x7F\p{L}\s‘’´\p{Pd}\xAD]`;
const SIGN_AT_LETTER = new RegExp(String.raw`${SIGN}\p{L}|\p{L}${SIGN}`, 'u');
const SIGN_IN_WORD = new RegExp(String.raw`\p{L}${SIGN}\p{L}`, 'u');
const CAPITAL_WITHIN = /.(?![A-Z])\p{Lu}/u;
// Capitals have no other form of ß.
const SMALL_LETTER = /(?!ß)\p{Ll}/u;

/** Whether a name that was read as Windows-1252 looks like the bytes of another code page. */
export function mayBeMisdecoded(name: string, iban: string): boolean {
  const isOdd = (word: string): boolean =>
    (CAPITAL_WITHIN.test(word) && SMALL_LETTER.test(word)) ||
    (word.length >= 4 && !/[a-z]/i.test(word));
  return (
    SIGN_AT_LETTER.test(name) ||
    (name.match(/\p{L}+/gu) ?? []).some(isOdd) ||
    hasLettersOfOtherCodePage(name, iban)
  );
}

/** A text often has a sign beside one letter, as in `n°5` or `m²`, but seldom between two. */
export function hasSignInWord(text: string): boolean {
  return SIGN_IN_WORD.test(text);
}

export function hasLettersOfOtherCodePage(text: string, iban: string): boolean {
  return /(?![\0-\x7F])\p{L}/u.test(text) && OTHER_CODE_PAGES.test(iban);
}
