import type { BankAccount } from '../api/types';

interface Numbered {
  IBAN?: string | null;
  accountNumber?: string | null;
  sortCode?: string | null;
  routingNumber?: string | null;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `partially_completed` and `creditorReference` as people would write them. */
export function inWords(code: string): string {
  const spaced = code.replace(/[_.]/g, ' ').replace(/([a-z])([A-Z])(?![A-Z])/g, '$1 $2');
  return capitalised(spaced.replace(/ [A-Z](?=[a-z])/g, (start) => start.toLowerCase()));
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString(navigator.language)} ${count === 1 ? noun : plural}`;
}

/** An id starts with its time, so its end is what tells it from its neighbours. */
export function shortId(id: string): string {
  return id.slice(-8);
}

export function accountNumberOf({
  IBAN,
  accountNumber,
  sortCode,
  routingNumber,
}: Numbered): string {
  if (IBAN) return IBAN.replace(/.{4}(?=.)/g, '$& ');
  if (sortCode) return `${accountNumber}, sort code ${sortCode.replace(/..(?=.)/g, '$&-')}`;
  return routingNumber
    ? `${accountNumber}, routing number ${routingNumber}`
    : (accountNumber ?? '');
}

export function bankAccountTitle(account: BankAccount): string {
  const ending = (account.IBAN ?? account.accountNumber ?? '').slice(-4);
  return `${account.label ?? account.name} · ${account.asset} …${ending}`;
}

export function addressInWords(
  address?: Partial<Record<'street' | 'postCode' | 'town' | 'state' | 'country', string>> | null,
): string {
  const { street, postCode, town, state, country } = address ?? {};
  return [street, postCode, town, state, country].filter(Boolean).join(', ');
}

/** What is booked for a statement line has that line's id as its reference. */
export function referenceInWords(reference: string | null | undefined): string | undefined {
  return reference?.replace(/^line\/[\da-f-]{36}\/\d+$/, 'From a statement line');
}

/** Such as "A, B, C and 4 more". */
export function firstFewOf(names: string[], most = 3): string {
  const others = names.length - most;
  return names.slice(0, most).join(', ') + (others > 0 ? ` and ${others} more` : '');
}
