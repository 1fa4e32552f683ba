import { hash } from 'node:crypto';
import { type Party, ibanOf, numberOf, partsOfBritishIban } from '../../parties/party.js';
import { endToEndIdOf } from '../bank-ids.js';
import { digitsOf } from '../duplicates/alike.js';
import { type Instruction, textOf } from '../instruction.js';
import type { Payment } from '../payment.entity.js';
import type { PaymentLookup } from './payment-lookup.entity.js';
import { plainName } from './plain-name.js';
import { searchForms } from './search-forms.js';

// All of this is stored with each payment, so a change here needs a migration that rewrites it.

export type PayeeKeys = Pick<PaymentLookup, 'accountKey' | 'nameKey' | 'textKey'>;
type Described = Pick<Payment, 'tenantId' | 'id' | 'shortId' | 'planReference' | 'instruction'>;

/** Equal for the same account, name, or digits of the text, of one tenant, however each was typed. */
export function payeeKeys(tenantId: string, instruction: Instruction): PayeeKeys {
  const { beneficiary } = instruction;
  return {
    accountKey: accountKeyOf(tenantId, beneficiary),
    nameKey: nameKeyOf(tenantId, beneficiary),
    textKey: keyOf(tenantId, digitsOf(textOf(instruction))),
  };
}

/** Equal for payments of one amount to one account, whose texts have the same digits. `amount` starts with its currency. */
export function likenessKey(accountKey: string, amount: string, instruction: Instruction): string {
  return keyOf(accountKey, ` ${amount} ${digitsOf(textOf(instruction))}`);
}

export function accountKeyOf(tenantId: string, beneficiary: Party): string {
  return keyOf(tenantId, accountOf(beneficiary));
}

export function nameKeyOf(tenantId: string, { name }: Party): string {
  return keyOf(tenantId, plainName(name));
}

export function lookupOf(payment: Described): PayeeKeys & Pick<PaymentLookup, 'searchText'> {
  const { tenantId, planReference, instruction } = payment;
  const { beneficiary, remittance, creditorReference, reference } = instruction;
  const texts = [
    beneficiary.name,
    numberOf(beneficiary),
    remittance,
    creditorReference,
    endToEndIdOf(payment),
    planReference,
    reference,
  ];
  // A search has no line break, so it never matches across two of these.
  const searchText = texts.flatMap((text) => (text ? searchForms(text) : [])).join('\n');
  return {
    ...payeeKeys(tenantId, instruction),
    searchText,
  };
}

/** The same number at another bank is another account. */
function accountOf(party: Party): string {
  const iban = ibanOf(party);
  const british = partsOfBritishIban(iban);
  if (british) return `${british.sortCode} ${british.accountNumber}`;
  const bank = party.sortCode ?? party.routingNumber ?? party.BIC?.slice(0, 8);
  return iban ?? `${bank} ${numberOf(party).replace(/[./-]/g, '')}`;
}

/** Sixteen bytes, which keeps the indexes small whatever the text. */
export function keyOf(scope: string, text: string): string {
  return hash('sha256', scope + text).slice(0, 32);
}
