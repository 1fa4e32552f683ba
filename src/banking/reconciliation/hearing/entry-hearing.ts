import { WHEREABOUTS, isWithBank } from '../../../payments/payment-states.js';
import type { Payment } from '../../../payments/payment.entity.js';
import type { Occurrence } from '../../../payments/transition.js';
import { type ReportItem, exactMoney } from '../../formats/bank-report.js';
import { plainNumber } from '../../formats/iso20022/reading/read-accounts.js';
import { contextOf, interpretItem } from '../../messages/interpret-item.js';
import type { Outcome } from '../../messages/messages.views.js';
import type { Target } from '../../messages/payment-finder.js';
import type { Hearing } from './hearing.js';
import type { Mention, Origin } from './mention.entity.js';
import { isFrom } from './mentions.js';

/** Applies one entry to the payments that it names. What it has said before, it does not say again. */
export class EntryHearing {
  /** What had been said of each payment before this entry spoke of it. */
  private readonly earlier = new Map<string, Mention[]>();
  private readonly debited = new Set<string>();

  constructor(
    readonly hearing: Hearing,
    readonly origin: Origin,
    /** It stands for a line that has been heard already, or that counts nowhere. */
    readonly isMute: boolean,
  ) {}

  targetsOf(item: ReportItem): Target[] {
    return this.hearing.targetsOf(item, (payment) => this.maySpeakOf(payment, item));
  }

  hear(item: ReportItem, target: Target): Outcome {
    const occurrence = interpretItem(
      item,
      target.payment,
      contextOf(target.file, this.origin.type),
    );
    if (occurrence?.signal === 'debit') return this.debit(target);
    if (occurrence?.signal === 'return' && isWithBank(target.payment.status))
      return this.credit(target, occurrence);
    if (this.isMute || item.status !== 'BOOK') return this.hearing.apply(target, undefined);

    const [role, units] = [
      item.kind === 'unclear' ? 'unclear' : 'other',
      exactMoney(item.amount)?.units.toString() ?? null,
    ] as const;
    const isKnown = this.saidBefore(target).some(
      (said) => said.role === role && said.units === units,
    );
    if (!isKnown) this.mention(target, role, units);
    if (isKnown && this.origin.reference) return this.hearing.apply(target, undefined);
    // The bank cannot return what it has never been sent.
    return this.hearing.apply(
      target,
      occurrence?.signal === 'return' ? { signal: 'returnMismatch' } : occurrence,
    );
  }

  debit(target: Target): Outcome {
    const { payment } = target;
    if (this.isMute || this.saidBefore(target).some(({ role }) => role === 'debit')) {
      // With no reference, an advice's entry cannot be shown to be the one that an operator has seen.
      const mayBeNew = !this.isMute && !this.origin.lineId && !this.origin.reference;
      return this.hearing.apply(target, mayBeNew ? { signal: 'debit' } : undefined);
    }
    const hasRoom =
      WHEREABOUTS[payment.status] === 'refunded' || this.takeRoom(payment, -BigInt(payment.amount));
    const isAgain = this.debited.has(payment.id) || !hasRoom || this.isDebitedElsewhere(payment);
    if (!this.debited.has(payment.id))
      this.mention(target, payment.status === 'queued' ? 'other' : 'debit', null);
    this.debited.add(payment.id);
    const outcome = this.hearing.apply(target, { signal: 'debit' });
    if (isAgain) this.hearing.apply(target, { signal: 'debitAgain' });
    return outcome;
  }

  /** A second debit is on another line, or in an advice of the same kind under another reference. */
  isDebitedElsewhere({ id }: Payment): boolean {
    const { source, lineId, reference } = this.origin;
    return this.hearing.mentions.of(id).some((said) => {
      if (said.role !== 'debit' || said.source !== source || isFrom(said, this.origin))
        return false;
      return lineId
        ? !this.hearing.lines.get(said.lineId)?.dismissed
        : Boolean(reference && said.reference);
    });
  }

  private credit(target: Target, occurrence: Occurrence): Outcome {
    const { lineId, reference } = this.origin;
    if (!lineId) {
      // A repeated line still counts for its own kind of message. Its NtryRef may be a mere position.
      const returned = occurrence.returned && { ...occurrence.returned, id: '' };
      return this.hearing.apply(
        target,
        this.isMute && !reference ? { ...occurrence, returned } : occurrence,
      );
    }
    if (this.isMute) return 'ignored';
    if (this.saidBefore(target).some(({ role }) => role === 'return')) return 'ignored';
    let units = BigInt(occurrence.returned?.units ?? 0);
    const hasRoom = this.takeRoom(target.payment, units);
    // A line has one claim on a payment, however many of its transactions are returns of it.
    const part = this.hearing.mentions
      .from(this.origin, target.payment.id)
      .find(({ role }) => role === 'return');
    if (part) this.hearing.mentions.remove(part);
    units += BigInt(part?.units ?? 0);
    this.mention(target, 'return', String(units));
    const outcome = this.hearing.apply(target, occurrence);
    if (!hasRoom) this.hearing.apply(target, { signal: 'returnMismatch' });
    return outcome;
  }

  /** False if the line was explained in another way before it proved to be the payment's. */
  private takeRoom({ bankAccountId }: Payment, units: bigint): boolean {
    const line = this.hearing.lines.get(this.origin.lineId);
    if (line?.bankAccountId !== bankAccountId) return true;
    const left = BigInt(line.open) - units;
    if (units > 0n ? left < 0n : left > 0n) return false;
    line.open = String(left);
    return true;
  }

  /** The other side of a payment between two of the tenant's own accounts says nothing of it. */
  private maySpeakOf({ bankAccountId, instruction }: Payment, { kind }: ReportItem): boolean {
    const { bankAccountIds, number } = this.origin;
    if (bankAccountIds) return bankAccountIds.includes(bankAccountId);
    const { IBAN, accountNumber } = instruction.beneficiary;
    return kind !== 'unclear' || number !== plainNumber(IBAN ?? accountNumber ?? '');
  }

  private saidBefore({ payment: { id } }: Target): Mention[] {
    const said = this.earlier.get(id) ?? this.hearing.mentions.from(this.origin, id);
    this.earlier.set(id, said);
    return said;
  }

  private mention({ payment }: Target, role: Mention['role'], units: string | null): void {
    this.hearing.mentions.add(this.origin, {
      fileId: payment.fileId,
      paymentId: payment.id,
      role,
      units,
    });
    if (this.origin.source === 'line') this.hearing.review(payment.id);
  }
}
