const ROUTING_WEIGHTS = [3, 7, 1];
const QR_CARRIES = [0, 9, 4, 6, 8, 2, 7, 1, 3, 5];

/** A US bank's routing number: its nine digits, weighted 3, 7 and 1 in turn, sum to a multiple of ten. */
export function isRoutingNumber(text: string): boolean {
  if (!/^\d{9}$/.test(text)) return false;
  const weighted = [...text].map((digit, at) => Number(digit) * (ROUTING_WEIGHTS[at % 3] ?? 0));
  return weighted.reduce((sum, value) => sum + value) % 10 === 0;
}

/** ISO 11649, which is checked like an IBAN. */
export function isRfReference(text: string): boolean {
  if (!/^RF\d\d[A-Z0-9]{1,21}$/.test(text)) return false;
  const digits = [...text.slice(4), ...text.slice(0, 4)].map((sign) => parseInt(sign, 36));
  return BigInt(digits.join('')) % 97n === 1n;
}

/** The reference of a Swiss QR bill: 27 digits, checked by the recursive modulo 10. */
export function isQrReference(text: string): boolean {
  if (!/^\d{27}$/.test(text)) return false;
  let carry = 0;
  for (const digit of text) carry = QR_CARRIES[(carry + Number(digit)) % 10] ?? 0;
  return carry === 0;
}

/** Belgium's structured reference: ten digits, and their remainder by 97, with 97 for 0. */
export function isBelgianReference(text: string): boolean {
  return /^\d{12}$/.test(text) && (Number(text.slice(0, 10)) % 97 || 97) === Number(text.slice(10));
}

/** Who issues a valid creditor reference: ISO an RF one, the Belgian banks theirs, and the Swiss that of a QR bill. */
export function kindOfReference(reference: string): 'ISO' | 'BBA' | 'QRR' {
  if (reference.startsWith('RF')) return 'ISO';
  return reference.length === 12 ? 'BBA' : 'QRR';
}
