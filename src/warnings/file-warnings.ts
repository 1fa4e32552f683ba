import type { Payout } from '../banking/files/drafting/group-payouts.js';
import { dateToAsk } from '../banking/files/working-file.js';
import { SCHEMES } from '../banking/formats/iso20022/schemes.js';
import { isNameShortened, nameIn } from '../banking/formats/iso20022/writing/pain001-parties.js';
import { isSpellingGuessed } from '../parties/sepa-text.js';
import type { WarningView } from './warning.view.js';

/** Where the bank will get something other than the plan says, or less than it may need. */
export function fileWarnings({ step, scheme: name, instruction }: Payout): WarningView[] {
  const { beneficiary } = instruction;
  const scheme = SCHEMES[name];
  const warnings: WarningView[] = [];
  if (isNameShortened(beneficiary.name, scheme)) {
    const message = `The bank gets the name cut to ${scheme.maxNameLength} characters: "${nameIn(scheme, beneficiary.name)}".`;
    warnings.push({ step, code: 'name_shortened', message });
  }
  if (isSpellingGuessed(beneficiary.name)) {
    const message = `The bank gets the name as "${nameIn(scheme, beneficiary.name)}", a guess at how it is read. Give it in Latin letters, as its bank spells it.`;
    warnings.push({ step, code: 'name_guessed', message });
  }
  if (name === 'other' && !beneficiary.address) {
    const message =
      'The beneficiary has no address, and banks may refuse such a payment without its town and country.';
    warnings.push({ step, code: 'address_missing', message });
  }
  return warnings;
}

/** The date is the plan's, so only its first payment is warned of it. */
export function dateWarnings(
  [first]: Payout[],
  wanted: string | undefined,
  now: Date,
): WarningView[] {
  const date = dateToAsk(wanted, now);
  if (!first || wanted === undefined || date === wanted) return [];
  const message = `${wanted} has passed, so the bank is asked for the day on which the file is submitted: ${date} at the earliest.`;
  return [{ step: first.step, code: 'date_moved', message }];
}
