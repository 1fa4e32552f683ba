/** What a bank's code marks a booking as. */
export type Mark = 'return' | 'reversal' | 'fee';

/** By SWIFT's type of transaction, without its first letter. */
export const SWIFT_MARKS: Partial<Record<string, Mark>> = { RTI: 'return', CHG: 'fee', COM: 'fee' };

/** By the German banks' business transaction code. */
export const GERMAN_MARKS: Partial<Record<string, Mark>> = {
  159: 'return',
  160: 'return',
  804: 'fee',
  806: 'fee',
  807: 'fee',
  808: 'fee',
  809: 'fee',
  810: 'fee',
};

/** Banks that came from MT940 keep its codes in camt, as `NCHG` or `NTRF+808+9002`. */
export function isProprietaryFee(code: string = ''): boolean {
  const [, swift = '', german = ''] = /^[NF]([A-Z]{3})(?:\+(\d{3})\b|$)/.exec(code) ?? [];
  return (GERMAN_MARKS[german] ?? SWIFT_MARKS[swift]) === 'fee';
}
