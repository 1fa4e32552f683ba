import { PathParameter } from '../../platform/http/parameters.js';
import { lowerCased, matching } from '../../platform/validation/rules.js';

const ACCOUNT_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;
const EXPECTED =
  'an account name: 1 to 64 lower-case letters, digits, "_" or "-", starting with a letter or digit';

export const MAIN_ACCOUNT = 'main';
export const TREASURY_ACCOUNT = 'treasury';

/** A name is permanent, so it is created exactly as it will be shown. */
export const newAccountName = matching(ACCOUNT_NAME, EXPECTED, (name) => name.trim());

/** An existing account may be referred to in any letter case. */
export const accountName = matching(ACCOUNT_NAME, EXPECTED, lowerCased);

export function AccountInPath(): ParameterDecorator {
  return PathParameter('name', 'account', (name) => ACCOUNT_NAME.test(name));
}
