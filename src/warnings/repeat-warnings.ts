import { Texts } from '../payments/duplicates/alike.js';
import { textOf } from '../payments/instruction.js';
import { addTo } from '../platform/group-by.js';
import type { KnownFacts } from './known-facts.js';
import type { PlannedPayment } from './planned-payment.js';
import type { Finding } from './warning.view.js';

/** Finds what a plan's payments may repeat. Give it the payments in the order of their steps. */
export class RepeatChecks {
  private readonly texts = new Texts();
  private readonly stepsByLikeness = new Map<string, { step: number; text: string }[]>();

  /** One finding names all that the payment may repeat: a step, a payment and a draft. */
  possibleDuplicate(
    { step, instruction, duplicate }: PlannedPayment,
    known: KnownFacts,
  ): Finding | undefined {
    const text = textOf(instruction);
    const refused: { paymentId?: string; repeatsStep?: number } = duplicate ?? {};
    const repeatsStep =
      refused.repeatsStep ??
      this.firstAlike(text, this.stepsByLikeness.get(known.likeness) ?? [])?.step;
    addTo(this.stepsByLikeness, known.likeness, { step, text });
    const elsewhere = this.firstAlike(text, known.paymentsToName)?.id;
    const repeatsPaymentId = newest(
      refused.paymentId,
      this.firstAlike(text, known.paymentsToAccount)?.id,
      elsewhere,
    );
    const repeatsPlanId = newest(known.draftWithReference, this.firstAlike(text, known.drafts)?.id);

    const paid =
      repeatsPaymentId === elsewhere ? 'to this name, at another account,' : 'to this account';
    const sentences = [
      repeatsPaymentId && `An earlier payment ${paid} seems to be for the same thing.`,
      repeatsStep !== undefined && 'An earlier step seems to pay this account for the same thing.',
      repeatsPlanId && 'An earlier draft has this payment too.',
      duplicate && 'This one is paid only if that is confirmed.',
    ].filter(Boolean);
    if (sentences.length === 0) return undefined;
    return {
      code: 'possible_duplicate',
      message: sentences.join(' '),
      repeatsStep,
      repeatsPaymentId,
      repeatsPlanId,
    };
  }

  /** Whoever can have a paid invoice refunded could otherwise have it paid again, unseen. */
  refundedBefore({ instruction }: PlannedPayment, known: KnownFacts): Finding | undefined {
    const payment =
      known.refundedWithReference ?? this.firstAlike(textOf(instruction), known.refunded);
    if (!payment) return undefined;
    const message = `A payment for the same thing was ${payment.status}, on the word of ${payment.actor.name}. Check with the bank that its money did come back.`;
    return {
      code: 'refunded_before',
      message,
      repeatsPaymentId: payment.id,
      refundedBy: payment.actor,
    };
  }

  /** A payment with no text is like no other that has one. */
  private firstAlike<Item extends { text: string }>(text: string, items: Item[]): Item | undefined {
    return items.find((item) =>
      text === '' || item.text === '' ? text === item.text : this.texts.areAlike(text, item.text),
    );
  }
}

function newest(...ids: (string | undefined)[]): string | undefined {
  return ids.filter(Boolean).sort().at(-1);
}
