import type { Finding } from './warning.view.js';
import { BankAccount } from '../banking/accounts/bank-account.entity.js';
import { addWorkingDays, isWorkingDay } from '../banking/accounts/working-days.js';
import { dateToAsk } from '../banking/files/drafting/execution-date.js';
import { SCHEMES, type Scheme } from '../banking/formats/iso20022/schemes.js';
import { isNameShortened, nameIn } from '../banking/formats/iso20022/writing/pain001-parties.js';
import { TEXT_ROOM, isSpellingGuessed, toSepaText } from '../parties/sepa-text.js';
import { type Instruction, textOf } from '../payments/instruction.js';
import { UTC } from '../platform/days.js';
import type { PlannedPayment } from './planned-payment.js';

/** Where the bank will get something other than a plan says, or less than it may need. Give it the plan's payments in order. */
export class FileChecks {
  /** What holds for several payments is said of the first. */
  private readonly said = new Set<string>();

  constructor(
    private readonly executionDate: string | undefined,
    private readonly now: Date,
  ) {}

  findings(payment: PlannedPayment): Finding[] {
    const { scheme, payer, instruction } = payment;
    const ofScheme =
      scheme && payer
        ? [
            ...textFindings(SCHEMES[scheme], instruction),
            ...this.missingAddresses(SCHEMES[scheme], payer, instruction),
          ]
        : [];
    return [...ofScheme, ...this.dateFindings(payment)];
  }

  private missingAddresses(
    scheme: Scheme,
    payer: BankAccount,
    instruction: Instruction,
  ): Finding[] {
    if (!scheme.needsAddresses(payer.holder, instruction)) return [];
    const findings: Finding[] = [];
    const why = 'and banks may refuse such a payment without its town and country.';
    if (!instruction.beneficiary.address)
      findings.push({
        code: 'address_missing',
        party: 'beneficiary',
        message: `The beneficiary has no address, ${why}`,
      });
    if (!payer.holder.address && this.isFirst(payer.id))
      findings.push({
        code: 'address_missing',
        party: 'payer',
        message: `The bank account that pays has no address, ${why}`,
      });
    return findings;
  }

  private dateFindings({ payer, instruction }: PlannedPayment): Finding[] {
    const wanted = this.executionDate;
    if (wanted === undefined || !this.isFirst(`${payer?.id} ${instruction.priority}`)) return [];
    const date = dateToAsk(wanted, this.now, payer?.timeZone ?? UTC);
    if (date !== wanted) {
      const message = `${wanted} has passed, so the bank is asked for the day on which the file is submitted: ${date} at the earliest.`;
      return this.isFirst('moved') ? [{ code: 'date_moved', message }] : [];
    }
    if (!payer || instruction.priority === 'instant' || isWorkingDay(payer.calendar, date))
      return [];
    const message = `${date} is no working day for the bank, which is likely to pay on the next one, ${addWorkingDays(payer.calendar, date, 1)}.`;
    return this.isFirst('closed') ? [{ code: 'date_not_working_day', message }] : [];
  }

  private isFirst(matter: string): boolean {
    return this.said.size < this.said.add(matter).size;
  }
}

function textFindings(scheme: Scheme, instruction: Instruction): Finding[] {
  const {
    beneficiary: { name },
    priority = 'normal',
  } = instruction;
  const findings: Finding[] = [];
  if (isNameShortened(name, scheme)) {
    const message = `The bank gets the name cut to ${scheme.maxNameLength} characters: "${nameIn(scheme, name)}".`;
    findings.push({ code: 'name_shortened', message });
  }
  if (isSpellingGuessed(name)) {
    const message = `The bank gets the name as "${nameIn(scheme, name)}", a guess at how it is read. Give it in Latin letters, as its bank spells it.`;
    findings.push({ code: 'name_guessed', message });
  }
  const [text, room = Infinity] = [
    toSepaText(textOf(instruction), TEXT_ROOM.remittance),
    scheme.textRoom[priority],
  ];
  if (text.length > room) {
    const message = `This kind of payment carries ${room} characters of text, so the beneficiary may see only "${text.slice(0, room)}".`;
    findings.push({ code: 'text_shortened', message });
  }
  return findings;
}
