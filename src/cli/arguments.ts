import { InvalidArgumentError } from 'commander';
import { normalisedAddress } from '../identity/people/email-address.js';
import { groupName } from '../identity/people/members.js';
import { PERSON_ROLES } from '../identity/people/roles.js';
import { accountName } from '../ledger/accounts/account-name.js';
import { Fraction } from '../money/fraction.js';
import { TENANT_NAME } from '../platform/config/settings.js';
import { KEY_SCOPES } from '../platform/http/access.js';
import type { Rule } from '../platform/validation/field.js';
import { isUuid, lowerCased } from '../platform/validation/rules.js';

export function tenantName(text: string): string {
  const name = lowerCased(text);
  if (TENANT_NAME.test(name)) return name;
  throw new InvalidArgumentError('A tenant name is 1 to 64 letters, digits, ".", "_" or "-".');
}

export const scopeList = listOf(KEY_SCOPES, "A key's scopes");
export const roleList = listOf(PERSON_ROLES, 'The roles');

/** One or more of a few words, with commas between them. They come back in the order of `choices`. */
function listOf<Choice extends string>(
  choices: readonly Choice[],
  what: string,
): (text: string) => Choice[] {
  return (text) => {
    const names = text.split(',').map(lowerCased).filter(Boolean);
    const chosen = choices.filter((choice) => names.includes(choice));
    if (chosen.length > 0 && chosen.length === new Set(names).size) return chosen;
    throw new InvalidArgumentError(`${what} are ${choices.join(', ')}.`);
  };
}

export function emailAddress(text: string): string {
  const address = normalisedAddress(text);
  if (address !== undefined) return address;
  throw new InvalidArgumentError('Write one address, such as approver@example.com.');
}

export function approvalCount(text: string): number {
  if (/^\d{1,2}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Write a whole number from 0 to 99.');
}

export function idShownBy(command: string): (text: string) => string {
  return (text) => {
    if (isUuid(lowerCased(text))) return lowerCased(text);
    throw new InvalidArgumentError(`Give the id that "currencicombo ${command}" shows.`);
  };
}

export function onOrOff(text: string): boolean {
  if (['on', 'off'].includes(lowerCased(text))) return lowerCased(text) === 'on';
  throw new InvalidArgumentError('Write on or off.');
}

export function share(text: string): string {
  if (Fraction.parse(text.trim())?.exceeds(new Fraction(1n)) === false) return text.trim();
  throw new InvalidArgumentError('Write a number from 0 to 1, such as 0.6.');
}

/** One of a few words, in any letter case. */
export function choiceOf<Choice extends string>(
  choices: readonly Choice[],
): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((candidate) => candidate === lowerCased(text));
    if (choice) return choice;
    throw new InvalidArgumentError(`Write one of ${choices.join(', ')}.`);
  };
}

export const groupList = namesOf(groupName, 'A group');
export const accountList = namesOf(accountName, 'Each');

/** Any number of names, with commas between them. */
function namesOf(rule: Rule, what: string): (text: string) => string[] {
  return (text) => {
    const names = text
      .split(',')
      .filter((name) => name.trim())
      .map((name) => rule.tidy?.(name, { path: '', faults: [] }, {}) as string);
    const fault = names.map((name) => rule.faultIn(name, {})).find(Boolean);
    if (fault) throw new InvalidArgumentError(`${what} ${fault}.`);
    return [...new Set(names)];
  };
}
