import anyAscii from 'any-ascii';

// Printable ASCII with single spaces, as most text is.
const IS_PLAIN = /^[!-~]+( [!-~]+)*$/;

/** Lower case, single spaces and no accents. Scripts other than Latin keep their letters. Payments are stored in this form. */
export function folded(text: string): string {
  if (IS_PLAIN.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?![A-Za-z])\p{Script=Latin}/gu, (letter) => anyAscii(letter))
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/\s+/g, ' ');
}
