/** What a column of a payment list can hold. */
export const FIELDS = [
  'name',
  'amount',
  'currency',
  'IBAN',
  'BIC',
  'accountNumber',
  'sortCode',
  'routingNumber',
  'accountType',
  'remittance',
  'creditorReference',
  'purpose',
  'street',
  'postCode',
  'town',
  'state',
  'country',
] as const;

export type FieldName = (typeof FIELDS)[number];
export type ByField<Value> = Partial<Record<FieldName, Value>>;

export const ACCOUNT_FIELDS = ['IBAN', 'accountNumber'] as const;

export function entriesOf<Value>(byField: ByField<Value>): [FieldName, Value][] {
  return Object.entries(byField) as [FieldName, Value][];
}

/** Only the shape, so that a mistyped IBAN is still taken for one, and then fails its check. */
export function looksLikeIban(text: string): boolean {
  return /^[A-Z]{2}\d\d[A-Z\d]{11,30}$/i.test(text.replace(/\s/g, ''));
}
