import { TEXT_MAP } from '../../platform/http/operation.js';
import type { Rule } from '../../platform/validation/field.js';
import { isJsonObject } from '../../platform/validation/json.js';
import { faultInText } from '../../platform/validation/rules.js';

const MAX_MEMBERS = 50;
const MAX_NAME_LENGTH = 255;
const MAX_VALUE_LENGTH = 2000;

/** The caller's own labels. They are stored as sent, since programs look them up. */
export const metadata: Rule = {
  tidy(value, { path, faults }) {
    if (!isJsonObject(value)) return value;
    const members = Object.entries(value).filter(([, text]) => text !== null && text !== '');
    if (members.length > MAX_MEMBERS) return Object.fromEntries(members);
    for (const [name, text] of members) {
      const nameFault = faultInText(name, MAX_NAME_LENGTH);
      if (nameFault) faults.push({ path, message: `has a name that ${nameFault}` });
      const message =
        typeof text === 'string' ? faultInText(text, MAX_VALUE_LENGTH) : 'must be a string';
      if (message) faults.push({ path: `${path}.${name}`, message });
    }
    return members.length > 0 ? Object.fromEntries(members) : undefined;
  },
  faultIn(value) {
    if (!isJsonObject(value)) return 'must be an object whose values are strings';
    return Object.keys(value).length > MAX_MEMBERS
      ? `must have at most ${MAX_MEMBERS} members`
      : undefined;
  },
  schema: TEXT_MAP,
};
