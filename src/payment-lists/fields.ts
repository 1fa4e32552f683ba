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
