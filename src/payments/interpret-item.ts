import type { Reason, ReportItem, ReportType } from '../iso20022/bank-report.js';
import type { Money } from '../money/amounts.js';
import type { Signal } from './payment-states.js';
import type { Payment } from './payment.entity.js';
import { exactMoney } from './reported-money.js';
import type { Occurrence } from './transition.js';

const SIGNAL_BY_STATUS = new Map<string | undefined, Signal>([
  ['ACSC', 'settle'],
  ['ACCC', 'settle'],
  ['ACTC', 'accept'],
  ['ACCP', 'accept'],
  ['ACSP', 'accept'],
  ['ACFC', 'accept'],
  ['ACWC', 'accept'],
  ['CANC', 'reject'],
]);
const DUPLICATE_REASONS = ['DU01', 'DU02', 'DU03', 'DU04', 'DU05', 'DUPL', 'AM05'];
const VAGUE_REASONS = ['NARR', 'MS03'];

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
      if (item.status === 'RJCT') return rejection(item.reasons, context.wasResent);
      return statusChange(item);
    case 'debit':
      if (isDebitOf(item, { asset: payment.asset, units: BigInt(payment.amount) }))
        return { signal: 'settle' };
      return item.amount && { signal: 'debitMismatch' };
    case 'return':
      return paymentReturn(item, payment, context.type);
    case 'other':
      return undefined;
  }
}

export function isDebitOf(item: ReportItem, { asset, units }: Money): boolean {
  return [item.amount, item.instructedAmount]
    .map(exactMoney)
    .some((debit) => debit?.asset === asset && debit.units === units);
}

function statusChange({ status, reasons }: ReportItem): Occurrence | undefined {
  const signal = SIGNAL_BY_STATUS.get(status);
  return signal && { signal, reason: signal === 'reject' ? reasons[0]?.code : undefined };
}

/** Refunding a payment whose first copy was paid would count the money twice. */
function rejection(reasons: Reason[], wasResent: boolean): Occurrence {
  const duplicate = reasons.find(({ code }) => DUPLICATE_REASONS.includes(code.toUpperCase()));
  if (duplicate) return { signal: 'rejectAsDuplicate', reason: duplicate.code };
  const precise = reasons.find(
    ({ code, isProprietary }) => !isProprietary && !VAGUE_REASONS.includes(code),
  );
  const signal = wasResent && !precise ? 'rejectVaguelyAfterResend' : 'reject';
  return { signal, reason: (precise ?? reasons[0])?.code };
}

function paymentReturn(item: ReportItem, payment: Payment, type: ReportType): Occurrence {
  const [money, reason] = [exactMoney(item.amount), item.reasons[0]?.code];
  if (money?.asset !== payment.asset) return { signal: 'returnMismatch', reason };
  return {
    signal: 'return',
    reason,
    returned: { type, id: item.returnId ?? '', units: String(money.units) },
  };
}
