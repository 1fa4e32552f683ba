import type { Money } from '../../money/amounts.js';
import type { Signal } from '../../payments/payment-states.js';
import type { Payment } from '../../payments/payment.entity.js';
import type { Occurrence } from '../../payments/transition.js';
import type { WorkingFile } from '../files/working-file.js';
import { type ReportItem, type ReportType, exactMoney } from '../formats/bank-report.js';

const SIGNAL_BY_STATUS = new Map<string | undefined, Signal>([
  ['ACSC', 'settle'],
  ['ACCC', 'settle'],
  ['ACTC', 'accept'],
  ['ACCP', 'accept'],
  ['ACSP', 'accept'],
  ['ACFC', 'accept'],
  ['ACWC', 'accept'],
  ['ACWP', 'accept'],
  ['ACPD', 'accept'],
  ['CANC', 'reject'],
  ['RVNM', 'payeeNotVerified'],
  ['RVMC', 'payeeNotVerified'],
  ['RVNA', 'payeeNotVerified'],
  ['BLCK', 'block'],
]);
const DUPLICATE_REASONS = ['DU01', 'DU02', 'DU03', 'DU04', 'DU05', 'DUPL', 'AM05'];
const VAGUE_REASONS = ['NARR', 'MS03'];
// No payment really comes back in more pieces, and each is compared with all the others.
const MAX_RETURNS = 100;

const UNCREDITED = { type: '', id: '', units: '0', date: '' };

export interface ItemContext {
  type: ReportType;
  /** The payment's file was sent more than once. */
  wasResent: boolean;
}

/** What a report's item means for the payment that it matched. Undefined if it means nothing. */
export function interpretItem(
  item: ReportItem,
  payment: Payment,
  context: ItemContext,
): Occurrence | undefined {
  switch (item.kind) {
    case 'status':
      if (item.status === 'RJCT') return rejection(item, context.wasResent);
      return statusChange(item);
    case 'debit':
      if (isDebitOf(item, { asset: payment.asset, units: BigInt(payment.amount) }))
        return { signal: 'debit' };
      return { signal: 'debitMismatch' };
    case 'return':
      return paymentReturn(item, payment, context.type);
    case 'unclear':
      return { signal: 'returnMismatch', returned: UNCREDITED };
    case 'other':
      return undefined;
  }
}

/** Fees or a conversion may change what is booked. A smaller debit cannot have paid the whole. */
export function isDebitOf(item: ReportItem, { asset, units }: Money): boolean {
  if (item.isUnderbooked) return false;
  const [booked, instructed] = [exactMoney(item.amount), exactMoney(item.instructedAmount)];
  if (booked?.asset === asset && booked.units <= units) return booked.units === units;
  return instructed?.asset === asset && instructed.units === units;
}

function statusChange({ status, reasons, reasonText }: ReportItem): Occurrence | undefined {
  const signal = SIGNAL_BY_STATUS.get(status);
  if (signal === 'accept' || signal === 'settle') return { signal };
  return signal && { signal, reason: reasons[0]?.code, reasonText };
}

/** Refunding a payment whose first copy was paid would count the money twice. */
function rejection(item: ReportItem, wasResent: boolean): Occurrence {
  const { reasons, reasonText, nearbyReasons = [] } = item;
  const precise = reasons.find(
    ({ code, isProprietary }) => !isProprietary && !VAGUE_REASONS.includes(code),
  );
  const candidates = precise ? reasons : [...reasons, ...nearbyReasons];
  const duplicate = candidates.find(({ code }) => DUPLICATE_REASONS.includes(code.toUpperCase()));
  if (duplicate) return { signal: 'rejectAsDuplicate', reason: duplicate.code, reasonText };
  const signal = wasResent && !precise ? 'rejectVaguelyAfterResend' : 'reject';
  return { signal, reason: (precise ?? reasons[0])?.code, reasonText };
}

function paymentReturn(item: ReportItem, payment: Payment, type: ReportType): Occurrence {
  const [money, reason, reasonText] = [
    exactMoney(item.amount),
    item.reasons[0]?.code,
    item.reasonText,
  ];
  const isCredit = money?.asset === payment.asset && money.units > 0n;
  if (!isCredit || payment.returns.length >= MAX_RETURNS) {
    return { signal: 'returnMismatch', reason, reasonText, returned: UNCREDITED };
  }
  return {
    signal: 'return',
    reason,
    reasonText,
    returned: { type, id: item.returnId ?? '', units: String(money.units), date: item.date ?? '' },
  };
}

export function contextOf({ file }: WorkingFile, type: ReportType): ItemContext {
  return { type, wasResent: file.attempts > 1 };
}
