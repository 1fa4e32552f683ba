import type { Schemas } from '../api/types';

export type Unmatched = Schemas['UnmatchedView'];

export const MESSAGE_WORDS: Record<string, string> = {
  'camt.052': 'an account report',
  'camt.053': 'a statement',
  'camt.054': 'a debit or credit advice',
  mt940: 'a statement',
  bai2: 'a statement',
  'pain.002': 'a status report',
  'pacs.002': 'a status report',
  'pacs.004': 'a return',
};

interface Meaning {
  title: string;
  /** What applying it does to a payment. Absent if it cannot be applied. */
  effect?: string;
}

const SETTLES = 'The payment is settled, and its money leaves the account for good.';
const RETURNS = 'The payment counts as returned, and what came back is credited to its account.';

const ENTRY_MEANINGS: Record<Exclude<Unmatched['kind'], 'status'>, Meaning> = {
  debit: {
    title: 'Debited',
    effect: `${SETTLES} But if the bank shows it going to another account than the beneficiary's, it needs attention instead.`,
  },
  return: { title: 'Sent back', effect: RETURNS },
  unclear: { title: 'Money in, not marked as a return' },
  other: { title: 'A fee, or not yet booked' },
};

export function meaningOf({ kind, status }: Unmatched): Meaning {
  if (kind !== 'status') return ENTRY_MEANINGS[kind];
  if (status === 'ACSC' || status === 'ACCC') return { title: 'Paid', effect: SETTLES };
  if (status === 'RJCT' || status === 'CANC') {
    return {
      title: 'Refused',
      effect:
        'The payment is rejected and refunded, unless the bank may have paid it after all. Then it needs attention.',
    };
  }
  return { title: 'Under way, or held', effect: 'No money moves.' };
}
