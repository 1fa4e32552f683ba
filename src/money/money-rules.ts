import { invalidField } from '../platform/errors/refusal.js';
import type { Rule } from '../platform/validation/field.js';
import { InexactNumber, MAX_NUMBER_DIGITS } from '../platform/validation/json.js';
import { compacted, stringRule } from '../platform/validation/rules.js';
import { MAX_AMOUNT_DIGITS, hasMoreDigitsThan, parseUnits } from './amounts.js';
import { findAsset, isIsoCurrency, whyNotPayable } from './assets.js';
import { Fraction, MAX_DECIMAL_LENGTH, PLAIN_DECIMAL, plainDecimal } from './fraction.js';

export const UNKNOWN_ASSET = 'must be an asset that GET /api/assets lists, such as EUR';

export const DECIMAL_SCHEMA = [{ type: 'string' }, { type: 'number' }];

export const assetCode = stringRule(compacted, (code) =>
  findAsset(code) ? undefined : UNKNOWN_ASSET,
);

export const isoCurrency = stringRule(compacted, (code) => {
  if (!findAsset(code)) return UNKNOWN_ASSET;
  return isIsoCurrency(code)
    ? undefined
    : 'must be an ISO 4217 currency, as only those can be paid out';
});

export const payableCurrency = stringRule(compacted, (code) => {
  const cause = whyNotPayable(code);
  return isoCurrency.faultIn(code, {}) ?? (cause && `cannot be paid out: ${code} ${cause}`);
});

export function tidyDecimal(value: unknown): unknown {
  if (typeof value === 'number') return plainDecimal(value);
  return typeof value === 'string' ? value.trim() : value;
}

function faultInDecimal(value: unknown): string | undefined {
  if (value instanceof InexactNumber) {
    return `has more than ${MAX_NUMBER_DIGITS} significant digits or is out of range for a JSON number; send it as a string`;
  }
  if (typeof value !== 'string') return 'must be a decimal number, such as "1000.50"';
  if (value.length > MAX_DECIMAL_LENGTH) return 'has too many digits';
  if (value.includes(',')) {
    return 'is ambiguous, as a comma may mark decimals or thousands; write it like "1000.50"';
  }
  if (PLAIN_DECIMAL.test(value.replace(/^-/, ''))) return undefined;
  return 'must be digits with an optional decimal point, such as "1000.50"';
}

export function faultInPositiveDecimal(value: unknown): string | undefined {
  const isPositive = (): boolean => /^[0.]*[1-9]/.test(value as string);
  return faultInDecimal(value) ?? (isPositive() ? undefined : 'must be more than zero');
}

/** Adds or drops zeros, and only zeros, to give the decimal that many places. */
function withDecimals(decimal: string, places: number): string {
  const [whole = '', decimals = ''] = decimal.split('.');
  const padded = decimals.replace(/0+$/, '').padEnd(places, '0');
  return (whole.replace(/^0+/, '') || '0') + (padded && `.${padded}`);
}

/** An amount of the asset that an earlier field of the same object names. */
export function amountOf(assetField: string, maxDigits: number = MAX_AMOUNT_DIGITS): Rule {
  return {
    tidy(given, _place, earlierFields) {
      const value = tidyDecimal(given);
      const asset = findAsset(earlierFields[assetField]);
      return asset && !faultInPositiveDecimal(value)
        ? withDecimals(value as string, asset.decimals)
        : value;
    },
    faultIn(value, dto) {
      const fault = faultInPositiveDecimal(value);
      const asset = findAsset((dto as Record<string, unknown>)[assetField]);
      if (fault || !asset) return fault;
      const [whole = '', decimals = ''] = (value as string).split('.');
      if (decimals.length > asset.decimals)
        return `has more decimals than ${asset.code}'s ${asset.decimals}`;
      return whole.length > maxDigits ? `must be less than 10^${maxDigits}` : undefined;
    },
    schema: { oneOf: DECIMAL_SCHEMA, example: '100.00' },
  };
}

/** A share from 0 to 1. It is kept as a number, which at 15 digits converts back exactly. */
export const ratio: Rule = {
  tidy: (value) =>
    typeof value === 'string' && /^\d?\.?\d{1,14}$/.test(value.trim()) ? +value : value,
  faultIn: (value) =>
    typeof value === 'number' && value <= 1 && Fraction.parse(plainDecimal(value))
      ? undefined
      : `must be a number from 0 to 1 with at most ${MAX_NUMBER_DIGITS} digits, such as 0.6`,
  schema: { type: Number, minimum: 0, maximum: 1 },
};

/** An amount whose asset is not known. */
export const anyAmount: Rule = {
  tidy: tidyDecimal,
  faultIn: faultInPositiveDecimal,
  schema: { type: String, example: '100.00' },
};

/** The same, with a minus sign for money that leaves. */
export const signedAmount: Rule = {
  tidy: (value) =>
    typeof value === 'string' ? value.trim().replace(/^\+/, '') : tidyDecimal(value),
  faultIn: (value) =>
    faultInDecimal(value) ?? (/[1-9]/.test(value as string) ? undefined : 'must not be zero'),
  schema: { type: String, example: '-100.00' },
};

/** For a field of one of those two rules, once its asset is known. */
export function unitsOfField(path: string, amount: string, asset: string): bigint {
  const units = parseUnits(amount.replace(/^-/, ''), asset);
  if (units === undefined) throw invalidField(path, `has more decimals than ${asset} has`);
  if (hasMoreDigitsThan(MAX_AMOUNT_DIGITS, { asset, units }))
    throw invalidField(path, `must be less than 10^${MAX_AMOUNT_DIGITS}`);
  return amount.startsWith('-') ? -units : units;
}
