import { dateToAsk } from '../banking/files/working-file.js';
import { SCHEMES } from '../banking/formats/iso20022/schemes.js';
import { isNameShortened, nameIn } from '../banking/formats/iso20022/writing/pain001-parties.js';
import { isSpellingGuessed } from '../parties/sepa-text.js';
import type { PlannedPayment } from './planned-payment.js';
import type { Finding } from './warning.view.js';

/** Where the bank will get something other than the plan says, or less than it may need. */
export function fileFindings({
  scheme: name,
  instruction: { beneficiary },
}: PlannedPayment): Finding[] {
  if (!name) return [];
  const scheme = SCHEMES[name];
  const findings: Finding[] = [];
  if (isNameShortened(beneficiary.name, scheme)) {
    const message = `The bank gets the name cut to ${scheme.maxNameLength} characters: "${nameIn(scheme, beneficiary.name)}".`;
    findings.push({ code: 'name_shortened', message });
  }
  if (isSpellingGuessed(beneficiary.name)) {
    const message = `The bank gets the name as "${nameIn(scheme, beneficiary.name)}", a guess at how it is read. Give it in Latin letters, as its bank spells it.`;
    findings.push({ code: 'name_guessed', message });
  }
  if (name === 'other' && !beneficiary.address) {
    const message =
      'The beneficiary has no address, and banks may refuse such a payment without its town and country.';
    findings.push({ code: 'address_missing', message });
  }
  return findings;
}

export function movedDate(wanted: string | undefined, now: Date): Finding | undefined {
  const date = dateToAsk(wanted, now);
  if (wanted === undefined || date === wanted) return undefined;
  const message = `${wanted} has passed, so the bank is asked for the day on which the file is submitted: ${date} at the earliest.`;
  return { code: 'date_moved', message };
}
