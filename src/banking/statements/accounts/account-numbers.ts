import { looksLikeIban } from '../../../parties/iban.js';
import {
  type Bank,
  areOtherBanks,
  bankOfBic,
  bankOfIban,
  bankOfParty,
  spanOfBankCode,
} from '../../../parties/banks.js';
import { type Party, numberOf } from '../../../parties/party.js';
import type { NamedAccount } from '../../formats/bank-report.js';
import { plainNumber } from '../../formats/named-account.js';

/** An account's number at its bank, in each form in which it may be written. */
interface Account {
  bank: Bank;
  iban?: string;
  /** As given, or the domestic part of its IBAN. */
  whole: string;
  /** Without the bank's code. It is the whole, if no code is known to be in it. */
  own: string[];
}

// Where people leave the check digits out of a number that follows its bank's code.
const WITHOUT_CHECK_DIGITS: Partial<Record<string, [start: number, end?: number]>> = {
  ES: [2],
  FR: [0, -2],
  MC: [0, -2],
};

/** Those of the bank accounts that a bank may mean. An IBAN that is one's own means no other. */
export function fittingAccounts<Holder extends { holder: Party }>(
  named: NamedAccount,
  ours: Holder[],
): Holder[] {
  if (named.number === '') return [];
  const exact = ours.filter(({ holder }) => holder.IBAN === named.number);
  if (exact.length > 0) return exact;
  const account = accountNamed(named);
  return ours.filter(({ holder }) => fits(account, accountOf(holder)));
}

function accountNamed({ number, bic, bankCode }: NamedAccount): Account {
  if (looksLikeIban(number)) return ofIban(number, bankOfIban(number));
  const prefix = [bic, bankCode].find((code) => code !== '' && number.startsWith(code)) ?? '';
  const bank = { ...bankOfBic(bic), code: bankCode || undefined };
  return { bank, whole: number, own: [number.slice(prefix.length)] };
}

function accountOf(holder: Party): Account {
  const [number, bank] = [plainNumber(numberOf(holder)), bankOfParty(holder)];
  return holder.IBAN ? ofIban(number, bank) : { bank, whole: number, own: [number] };
}

function ofIban(iban: string, bank: Bank): Account {
  const whole = iban.slice(4);
  const own = whole.slice(spanOfBankCode(bank.country)?.[1] ?? 0);
  const unchecked = WITHOUT_CHECK_DIGITS[bank.country ?? ''];
  return { bank, iban, whole, own: unchecked ? [own, own.slice(...unchecked)] : [own] };
}

function fits(a: Account, b: Account): boolean {
  if ((a.iban && b.iban) || areOtherBanks(a.bank, b.bank)) return false;
  const formsOf = ({ whole, own }: Account): string[] => [whole, ...own];
  const isEqual = formsOf(a).some((form) => formsOf(b).some((other) => areEqual(form, other)));
  return isEqual || isCodeAndNumber(a, b) || isCodeAndNumber(b, a);
}

/** The one is written as the other's bank code, and then the other's number. */
function isCodeAndNumber(long: Account, short: Account): boolean {
  if (long.iban) return false;
  const { code } = short.bank;
  if (code) {
    const [digits, prefix] = [withoutZeros(long.whole), withoutZeros(code)];
    return (
      digits.startsWith(prefix) &&
      short.own.some((own) => areEqual(digits.slice(prefix.length), own))
    );
  }
  // With no code to compare, only its length tells it from the start of a longer number.
  const [start = 0, end = 0] = spanOfBankCode(short.bank.country ?? long.bank.country) ?? [];
  return end > start && long.whole.slice(end - start) === short.whole;
}

function areEqual(a: string, b: string): boolean {
  return withoutZeros(a) !== '' && withoutZeros(a) === withoutZeros(b);
}

export function withoutZeros(number: string): string {
  return number.replace(/^0+/, '');
}

/** One real account can be written as an IBAN or as a number with its bank, and can hold several currencies. */
export function mayBeOneAccount(one: Party, other: Party): boolean {
  if (one.IBAN && other.IBAN) return one.IBAN === other.IBAN;
  const written = (party: Party): Account => {
    const number = plainNumber(numberOf(party));
    return looksLikeIban(number) ? ofIban(number, bankOfIban(number)) : accountOf(party);
  };
  const [a, b] = [written(one), written(other)];
  return a.iban && b.iban ? a.iban === b.iban : fits(a, b);
}
