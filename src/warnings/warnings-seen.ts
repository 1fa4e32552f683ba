import type { Caller } from '../identity/caller.js';
import type { Queryable } from '../platform/database/statement.js';
import { type Rights, seesAll } from '../rights/rights.js';
import { hiddenAmong } from '../rights/withhold.js';
import { WarningView, inOrderOfSteps, warningOf } from './warning.view.js';

const OF_ANOTHER: Partial<Record<WarningView['code'], string>> = {
  possible_duplicate:
    'A payment or draft of an account that you cannot see seems to be for the same thing. Ask somebody who can.',
  beneficiary_changed:
    'An account that you cannot see has paid this name elsewhere, and never here. Confirm the change with a contact that you already have.',
  refunded_before:
    'A payment for the same thing, of an account that you cannot see, was refunded. Ask somebody who can.',
};

/**
 * A caller is warned as if what is hidden from them did not exist, or a draft could be used to ask for a salary.
 * An approver must know that there is a grave warning, and is told no more than that.
 */
export async function warningsSeenBy(
  db: Queryable,
  caller: Caller,
  all: WarningView[],
  warningsUnder: (rights: Rights) => Promise<WarningView[]>,
  planId: string,
): Promise<WarningView[]> {
  if (seesAll(caller)) return all;
  if ((await hiddenAmong(db, caller, [planId])).size > 0)
    return all.filter(({ step }) => step === null);
  const seen = new Map((await warningsUnder(caller)).map((warning) => [keyOf(warning), warning]));
  for (const { step, code, repeatsPaymentId, repeatsPlanId } of caller.scopes.includes('approve')
    ? all.filter(({ grave }) => grave)
    : []) {
    const own = seen.get(keyOf({ step, code }));
    if (own && own.repeatsPaymentId === repeatsPaymentId && own.repeatsPlanId === repeatsPlanId)
      continue;
    seen.set(
      keyOf({ step, code }),
      warningOf(step, {
        ...own,
        code,
        message: `${own?.message ?? ''} ${OF_ANOTHER[code]}`.trim(),
      }),
    );
    if (code === 'beneficiary_changed') seen.delete(keyOf({ step, code: 'new_beneficiary' }));
  }
  return inOrderOfSteps([...seen.values()]);
}

function keyOf({ step, code, party }: Pick<WarningView, 'step' | 'code' | 'party'>): string {
  return `${step} ${code} ${party}`;
}
