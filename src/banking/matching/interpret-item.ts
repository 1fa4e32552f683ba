import { isDeepStrictEqual } from 'node:util';
import { type Money, totalsOf } from '../../money/amounts.js';
import { ibanOf, partsOfBritishIban } from '../../parties/party.js';
import type { Evidence } from '../../payments/evidence.js';
import { instructedOf, isConverted, isNearEnough, mayCost } from '../../payments/instructed.js';
import { type Signal, isWithBank } from '../../payments/payment-states.js';
import type { Payment } from '../../payments/payment.entity.js';
import type { WorkingFile } from '../files/working-file.js';
import {
  ACCEPTED_STATUSES,
  REJECTED_STATUSES,
  type ReportItem,
  SETTLED_STATUSES,
  UNVERIFIED_STATUSES,
  exactMoney,
} from '../formats/bank-report.js';
import type { EntryPlace } from '../statements/accounts/account-directory.js';
import type { Target } from './locked-payments.js';

const withSignal = (statuses: string[], signal: Signal): [string, Signal][] =>
  statuses.map((status) => [status, signal]);

const SIGNAL_BY_STATUS = new Map<string | undefined, Signal>([
  ...withSignal(SETTLED_STATUSES, 'settle'),
  ...withSignal(ACCEPTED_STATUSES, 'accept'),
  ...withSignal(UNVERIFIED_STATUSES, 'payeeNotVerified'),
  ['BLCK', 'block'],
]);
const DUPLICATE_REASONS = ['DU01', 'DU02', 'DU03', 'DU04', 'DU05', 'DUPL', 'AM05'];
const VAGUE_REASONS = ['NARR', 'MS03'];

/** What an item says, without where it comes from. */
export type Meaning = Omit<Evidence, 'source'>;

/** What a status or a pacs.004 says of the payment that it matched. Undefined if it says nothing. */
export function meaningOfReport(item: ReportItem, { file, payment }: Target): Meaning | undefined {
  if (item.kind === 'return') return { ...paymentReturn(item, payment), series: 'pacs.004' };
  if (REJECTED_STATUSES.includes(item.status ?? '')) return rejection(item, file);
  const says = SIGNAL_BY_STATUS.get(item.status);
  if (says === 'accept' || says === 'settle') return { says };
  return says && { says, reason: item.reasons[0]?.code, reasonText: item.reasonText };
}

/** What a transaction of an entry says of the payment that it matched. Undefined unless it is booked. */
export function meaningOfEntry(
  item: ReportItem,
  payment: Payment,
  place: EntryPlace,
): Meaning | undefined {
  const units = exactMoney(item.amount)?.units.toString();
  switch (item.kind) {
    case 'debit':
      if (!paysFor(item, [payment])) return { says: 'debitMismatch', units };
      return { says: wentElsewhere(item, payment, place) ? 'debitToOtherPayee' : 'debit' };
    case 'return':
      // The bank cannot return what it has never been sent.
      return isWithBank(payment.status)
        ? paymentReturn(item, payment)
        : { says: 'returnMismatch', units };
    case 'unclear':
      return { says: 'returnMismatch', units };
    case 'status':
    case 'other':
      return item.status === 'BOOK' ? { says: 'named' } : undefined;
  }
}

/** Whether the debit pays just these. The rates of several converted payments could hide that one is missing, so there a near sum proves nothing. */
export function paysFor(item: ReportItem, payments: Payment[]): boolean {
  const [expected, other] = totalsOf(
    payments.map(({ asset, amount }) => ({ asset, units: BigInt(amount) })),
  );
  if (!expected || other || item.isUnderbooked) return false;
  if (!payments.some(isConverted)) return isDebitOf(item, expected);
  const [booked, stated] = [exactMoney(item.amount), exactMoney(item.instructedAmount)];
  const [instructed, another] = totalsOf(payments.map(instructedOf));
  if (!another && [booked, stated].some((money) => isDeepStrictEqual(money, instructed)))
    return true;
  if (booked?.asset !== expected.asset) return false;
  return payments.length === 1
    ? isNearEnough(booked.units, expected.units)
    : booked.units === expected.units;
}

/** Fees or a conversion may change what is booked. A smaller debit cannot have paid the whole. */
export function isDebitOf(item: ReportItem, { asset, units }: Money): boolean {
  if (item.isUnderbooked) return false;
  const [booked, instructed] = [exactMoney(item.amount), exactMoney(item.instructedAmount)];
  if (booked?.asset === asset && booked.units <= units) return booked.units === units;
  return instructed?.asset === asset && instructed.units === units;
}

/** Some banks give the account's own IBAN as the creditor's. */
export function wentElsewhere(
  { creditorIban }: ReportItem,
  { instruction }: Payment,
  { numbers }: EntryPlace,
): boolean {
  if (creditorIban === undefined || numbers.includes(creditorIban)) return false;
  const { beneficiary } = instruction;
  const [iban, british] = [ibanOf(beneficiary), partsOfBritishIban(creditorIban)];
  if (iban) return iban !== creditorIban;
  const { sortCode, accountNumber } = beneficiary;
  return Boolean(british && sortCode) && !isDeepStrictEqual(british, { sortCode, accountNumber });
}

/** Refunding a payment that was paid, by an earlier copy or as the report itself shows, would count the money twice. */
function rejection(item: ReportItem, file: WorkingFile): Meaning {
  const { reasons, reasonText, nearbyReasons = [], showsAccepted } = item;
  const precise = reasons.find(
    ({ code, isProprietary }) => !isProprietary && !VAGUE_REASONS.includes(code),
  );
  const candidates = precise ? reasons : [...reasons, ...nearbyReasons];
  const duplicate = candidates.find(({ code }) => DUPLICATE_REASONS.includes(code.toUpperCase()));
  if (duplicate) return { says: 'rejectAsDuplicate', reason: duplicate.code, reasonText };

  const explained = { reason: (precise ?? reasons[0])?.code, reasonText };
  if (showsAccepted === 'within' || (showsAccepted === 'inFile' && file.isOneBatch))
    return { says: 'rejectContradictorily', ...explained };
  if (precise) return { says: 'reject', ...explained };
  if (file.file.attempts > 1) return { says: 'rejectVaguelyAfterResend', ...explained };
  // A payment that is cancelled in the bank's portal has been accepted, and has no reason.
  const isVague = file.wasHandedOut && item.status !== 'CANC';
  return { says: isVague ? 'rejectVaguelyByHand' : 'reject', ...explained };
}

function paymentReturn(item: ReportItem, payment: Payment): Meaning {
  const money = exactMoney(item.amount);
  const explained = { reason: item.reasons[0]?.code, reasonText: item.reasonText };
  if (isConverted(payment) && money && money.asset !== payment.asset)
    return { says: 'returnMismatch', awaitsCredit: true, ...explained };
  if (money?.asset !== payment.asset || money.units === 0n)
    return { says: 'returnMismatch', ...explained };
  const units = String(money.units);
  const says = item.isReversal && mayCost(payment, money.units) ? 'reverse' : 'return';
  return {
    says,
    ...explained,
    units,
    reference: item.returnId,
    date: item.date,
    isPart: item.isPart,
  };
}
