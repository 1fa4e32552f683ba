import { numberOf } from '../../parties/party.js';
import { type Evidence, isDebit } from '../../payments/evidence.js';
import type { Payment } from '../../payments/payment.entity.js';
import type { ReportItem } from '../formats/bank-report.js';
import { plainNumber } from '../formats/named-account.js';
import type { Origin } from './evidence.entity.js';
import { type Meaning, meaningOfEntry } from './interpret-item.js';
import type { LockedPayments, Target } from './locked-payments.js';
import { type Outcome, addBanksWord } from './match-report.js';

const DEBITS: Evidence['says'][] = ['debit', 'debitToOtherPayee'];
const CREDITS: Evidence['says'][] = ['return', 'reverse'];

/** One format may lack what makes a line clear in another, such as its instructed amount. The clear word stands. */
const DOUBTS = [
  { doubt: 'debitMismatch', clear: DEBITS },
  { doubt: 'returnMismatch', clear: CREDITS },
] as const;

/** Turns what one booked entry says into evidence for its payments. */
export class EntryEvidence {
  private readonly debits = new Map<string, number>();
  private readonly credited = new Map<string, bigint>();

  constructor(
    readonly payments: LockedPayments,
    readonly origin: Origin,
    /** It has come before in every detail, or its line is dismissed. So it adds no evidence. */
    readonly isRepeat: boolean = false,
  ) {}

  targetsOf(item: ReportItem): Target[] {
    const [{ payments }, { lineId }] = [this, this.origin];
    const credited =
      item.kind === 'unclear' && lineId ? payments.namedBy(item)?.payment : undefined;
    if (lineId && credited && !this.maySpeakOf(credited, item))
      payments.creditedElsewhere.set(lineId, credited.id);
    return payments.targetsOf(item, (payment) => this.maySpeakOf(payment, item));
  }

  addItem(item: ReportItem, target: Target): Outcome {
    const meaning = meaningOfEntry(item, target.payment, this.origin);
    if (meaning && DEBITS.includes(meaning.says))
      return this.addDebit(target, meaning.says !== 'debit');
    const isCredit = meaning && CREDITS.includes(meaning.says);
    return this.add(target, isCredit ? this.credit(target.payment, meaning) : meaning);
  }

  addDebit(target: Target, wentElsewhere: boolean): Outcome {
    const { id, status } = target.payment;
    if (status === 'queued') return this.add(target, { says: 'debitMismatch' });
    const repeat = this.debits.get(id);
    this.debits.set(id, (repeat ?? 0) + 1);
    // A message that leaves the creditor out does not take back what another said of the same debit.
    const isMisdirected =
      this.lineSays(id, ['debitToOtherPayee']) || (this.isDoubtedElsewhere(id) ?? wentElsewhere);
    return this.add(target, { says: isMisdirected ? 'debitToOtherPayee' : 'debit', repeat });
  }

  add(target: Target, meaning: Meaning | undefined): Outcome {
    const { payments, origin } = this;
    const [{ id }, { series, lineId, reference, itemId }] = [target.payment, origin];
    if (!meaning || this.isRepeat) return addBanksWord(payments, target, undefined);
    for (const { doubt, clear } of DOUBTS) {
      if (meaning.says === doubt && this.lineSays(id, clear))
        return addBanksWord(payments, target, undefined);
      if (clear.includes(meaning.says) && this.lineSays(id, [doubt]))
        payments.withdraw(
          id,
          (one) => one.source === 'line' && one.lineId === lineId && one.says === doubt,
        );
    }
    const source = lineId ? 'line' : 'advice';
    return addBanksWord(payments, target, {
      source,
      series,
      lineId,
      reference,
      itemId,
      ...meaning,
    });
  }

  /** A line is one credit, however many of its transactions return the payment, and whatever another statement calls it. */
  private credit({ id }: Payment, meaning: Meaning): Meaning | undefined {
    if (this.lineSays(id, ['reverse'])) return undefined;
    if (meaning.says === 'reverse' && !this.lineSays(id, ['return']))
      return {
        ...meaning,
        hasNoOpenDebit: this.hasNoOpenDebit(id, BigInt(meaning.units ?? 0)) || undefined,
      };
    if (!this.origin.lineId) return meaning;
    const units = (this.credited.get(id) ?? 0n) + BigInt(meaning.units ?? 0);
    this.credited.set(id, units);
    return { ...meaning, says: 'return', units: String(units) };
  }

  /**
   * Each series tells of the payment's debit anew. True if another has told of it as going to the wrong
   * account, and false if a person has answered that since. Undefined if none has, or this is a further debit.
   */
  private isDoubtedElsewhere(paymentId: string): boolean | undefined {
    const trail = this.payments.trailOf(paymentId);
    const { series, lineId, reference } = this.origin;
    const [first] = trail.verdict.misdirected;
    if (!first || first[0].series === series) return undefined;
    const own = trail.evidence.find((one) => isDebit(one) && one.series === series);
    if (!own) return !first[1].isAnswered;
    const isRepeat = (own.lineId ?? own.reference) === (lineId ?? reference);
    return isRepeat ? own.says === 'debitToOtherPayee' : undefined;
  }

  private hasNoOpenDebit(paymentId: string, amount: bigint): boolean {
    const debits = this.payments
      .trailOf(paymentId)
      .evidence.filter((one) => isDebit(one) && one.lineId);
    return (
      debits.length > 1 &&
      debits.every(({ lineId }) => {
        const line = this.payments.lines.get(lineId);
        return line !== undefined && -BigInt(line.open) < amount;
      })
    );
  }

  private lineSays(paymentId: string, wanted: readonly Evidence['says'][]): boolean {
    const { lineId } = this.origin;
    if (!lineId) return false;
    const said = this.payments.trailOf(paymentId).onLine(lineId);
    return said.some(({ source, says }) => source === 'line' && wanted.includes(says));
  }

  /** The other side of a payment between two of the tenant's own accounts says nothing of it. */
  private maySpeakOf({ bankAccountId, instruction }: Payment, { kind }: ReportItem): boolean {
    const { bankAccountIds, numbers } = this.origin;
    if (bankAccountIds) return bankAccountIds.includes(bankAccountId);
    return kind !== 'unclear' || !numbers.includes(plainNumber(numberOf(instruction.beneficiary)));
  }
}
