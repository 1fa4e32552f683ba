import { accountName } from '../ledger/accounts/account-name.js';
import { payableCurrency } from '../money/money-rules.js';
import { Field, type Rule } from '../platform/validation/field.js';
import { isJsonObject } from '../platform/validation/json.js';
import { itemsOf, oneOf, text } from '../platform/validation/rules.js';
import { type ByField, FIELDS } from './fields.js';
import { DECIMAL_MARKS, type DecimalMark, type ImportOptions } from './import-options.js';

const MAX_REPEATS = 100;
// A header may hold commas and colons, so only a field's name starts the next pair.
const NEXT_PAIR = new RegExp(`,(?=\\s*(?:${FIELDS.join('|')})\\s*:)`, 'i');

/** Tidies `amount:Netto,name:Wer` to headers by field. */
const headersByField: Rule = {
  tidy(value) {
    if (typeof value !== 'string') return value;
    const headers: ByField<string> = {};
    for (const pair of value.split(NEXT_PAIR)) {
      const [name = '', ...rest] = pair.split(':');
      const field = FIELDS.find((each) => each.toLowerCase() === name.trim().toLowerCase());
      if (!field || rest.length === 0 || field in headers) return value;
      headers[field] = rest.join(':').trim();
    }
    return headers;
  },
  faultIn: (value) =>
    isJsonObject(value)
      ? undefined
      : `must be like amount:Netto,name:Wer, and name each field once; the fields are ${FIELDS.join(', ')}`,
  schema: { type: String },
};

/** A parameter that may be given several times. */
function repeated(rule: Rule, what: string): Rule {
  const list = itemsOf(rule, what, 1, MAX_REPEATS);
  return { ...list, tidy: (value, place, earlier) => list.tidy?.([value].flat(), place, earlier) };
}

export class ImportQuery implements ImportOptions {
  @Field(payableCurrency, {
    optional: true,
    description: 'The currency of a file that has no currency column.',
  })
  asset?: string;

  @Field(headersByField, {
    optional: true,
    description: 'Headers of your own, as `amount:Netto,name:Wer`. `town:` ignores that field.',
  })
  columns?: ByField<string>;

  @Field(oneOf(DECIMAL_MARKS), {
    optional: true,
    description: 'The decimal mark of amounts that are text.',
  })
  decimal?: DecimalMark;

  @Field(text(40), {
    optional: true,
    description: 'For CSV that is not in UTF-8, UTF-16 or Windows-1252.',
  })
  encoding?: string;

  @Field(text(100), { optional: true, description: 'The name of the sheet to read.' })
  sheet?: string;
  @Field(repeated(text(200), 'headers or tags'), {
    optional: true,
    description: 'A column, or an element of a pain.001, to leave out. It may repeat.',
  })
  ignore?: string[];
  @Field(repeated(accountName, 'account names'), {
    optional: true,
    description:
      "Whose money it is, if the file's bank account keeps that of several ledger accounts. It may repeat.",
  })
  account?: string[];
}
