import { describeMoney } from '../money/amounts.js';
import { type Party, numberOf } from '../parties/party.js';
import type { PaidBefore } from '../payments/lookups/paid-before.js';
import type { KnownFacts } from './known-facts.js';
import type { PlannedPayment } from './planned-payment.js';
import type { Finding } from './warning.view.js';

const UNUSUAL_MULTIPLE = 5n;
const SHOWN_DIGITS = 4;

/** A name that is known at other accounts only is graver than one that nobody knows. */
export function unknownPayee({
  isAccountPaid,
  isNamePaidAtAccount,
  latestToName,
  verifiedForName,
}: KnownFacts): Finding | undefined {
  const ending = (party: Party): string => numberOf(party).slice(-SHOWN_DIGITS);
  const elsewhere = verifiedForName
    ? `This name is verified at another account, ending in ${ending(verifiedForName)}.`
    : latestToName &&
      `This name was last paid at another account, ending in ${ending(latestToName.beneficiary)}; that payment is ${latestToName.status}.`;
  if (elsewhere && !isNamePaidAtAccount) {
    const other = isAccountPaid ? ' This account is known under another name.' : '';
    const message = `${elsewhere}${other} Confirm the change with a contact that you already have.`;
    return { code: 'beneficiary_changed', message };
  }
  return isAccountPaid
    ? undefined
    : { code: 'new_beneficiary', message: 'This account has never been paid.' };
}

export function unusualAmount(
  { instruction: { asset }, units = 0n }: PlannedPayment,
  paid: PaidBefore,
): Finding | undefined {
  const [largest, payee] =
    paid.isAccountPaid && paid.largestToAccount !== null
      ? [paid.largestToAccount, 'account']
      : [paid.largestToName, 'name'];
  if (largest === null || units <= UNUSUAL_MULTIPLE * BigInt(largest)) return undefined;
  const most = describeMoney({ asset, units: BigInt(largest) });
  const message = `This is over ${UNUSUAL_MULTIPLE} times the most ever paid to the ${payee}, ${most}.`;
  return { code: 'unusual_amount', message };
}
