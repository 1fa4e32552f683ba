import { hash } from 'node:crypto';
import anyAscii from 'any-ascii';
import { type Party, numberOf, partsOfBritishIban } from '../../parties/party.js';
import { toBankId } from '../bank-ids.js';
import type { Instruction } from '../instruction.js';
import type { Payment } from '../payment.entity.js';
import type { PaymentLookup } from './payment-lookup.entity.js';

// All of this is stored with each payment, so a change here needs a migration that rewrites it.

export type PayeeKeys = Pick<PaymentLookup, 'accountKey' | 'nameKey' | 'textKey'>;
type Described = Pick<
  Payment,
  'tenantId' | 'id' | 'asset' | 'amount' | 'planReference' | 'instruction'
>;

// Printable ASCII with single spaces, as most text is.
const IS_PLAIN = /^[!-~]+( [!-~]+)*$/;

/** Lower case, single spaces and no accents. Scripts other than Latin keep their letters. */
export function folded(text: string): string {
  if (IS_PLAIN.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?![A-Za-z])\p{Script=Latin}/gu, (letter) => anyAscii(letter))
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/\s+/g, ' ');
}

/** Equal for the same account, name or text of one tenant, however each was typed. */
export function payeeKeys(tenantId: string, instruction: Instruction): PayeeKeys {
  const { beneficiary, remittance = '', creditorReference } = instruction;
  // So that "Mueller" is "Müller" too.
  const name = unspaced(beneficiary.name).replace(/([aou])e/g, '$1');
  return {
    accountKey: accountKeyOf(tenantId, beneficiary),
    nameKey: keyOf(tenantId, name),
    textKey: keyOf(tenantId, unspaced(creditorReference ?? remittance)),
  };
}

export function accountKeyOf(tenantId: string, beneficiary: Party): string {
  return keyOf(tenantId, accountOf(beneficiary));
}

export function lookupOf(payment: Described): PaymentLookup {
  const { tenantId, id, asset, amount, planReference, instruction } = payment;
  const { beneficiary, remittance, creditorReference, reference } = instruction;
  const texts = [
    beneficiary.name,
    numberOf(beneficiary),
    remittance,
    creditorReference,
    toBankId(id),
    planReference,
    reference,
  ];
  // A search has no line break, so it never matches across two of these.
  const searchText = texts.flatMap((text) => (text ? [folded(text)] : [])).join('\n');
  return {
    tenantId,
    paymentId: id,
    asset,
    amount,
    ...payeeKeys(tenantId, instruction),
    searchText,
  };
}

/** The same number at another bank is another account. */
function accountOf(party: Party): string {
  const british = partsOfBritishIban(party.IBAN);
  if (british) return `${british.sortCode} ${british.accountNumber}`;
  const bank = party.sortCode ?? party.routingNumber ?? party.BIC?.slice(0, 8);
  return party.IBAN ?? `${bank} ${numberOf(party).replace(/[./-]/g, '')}`;
}

function unspaced(text: string): string {
  return folded(text).replaceAll(' ', '');
}

/** Sixteen bytes, which keeps the indexes small whatever the text. */
export function keyOf(scope: string, text: string): string {
  return hash('sha256', scope + text).slice(0, 32);
}
