import { Field, type FieldOptions } from '../platform/validation/field.js';
import { text } from '../platform/validation/rules.js';

/** A code is an account in the tenant's own general ledger, which the journal hands its rows to. */
export function CodeField(options: FieldOptions = { optional: true }): PropertyDecorator {
  return Field(text(35), {
    description: 'An account in your general ledger.',
    example: '4400',
    ...options,
  });
}
