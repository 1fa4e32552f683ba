import { stringRule } from '../../platform/validation/rules.js';

const ADDRESS = /^[^\s@,;<>"\p{C}]+@[^\s@,;<>"\p{C}]+$/u;
const MAX_LENGTH = 254;

/** The one spelling of an address, or undefined if the text is none. */
export function normalisedAddress(text: string): string | undefined {
  const address = text.trim();
  if (address.length > MAX_LENGTH || !ADDRESS.test(address)) return undefined;
  return address.replace(/\p{Lu}/gu, smallLetter);
}

/** The kelvin sign lower-cases to "k" too, which would make another mailbox pass for a person's. */
function smallLetter(capital: string): string {
  const small = capital.toLowerCase();
  return small.toUpperCase() === capital ? small : capital;
}

export const addressRule = stringRule(
  (text) => normalisedAddress(text) ?? text,
  (text) =>
    normalisedAddress(text) ? undefined : 'must be one address, such as approver@example.com',
  { example: 'approver@example.com' },
);
