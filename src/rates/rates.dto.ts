import { findAsset } from '../money/assets.js';
import { BASIS_POINTS } from '../money/conversion.js';
import {
  DECIMAL_SCHEMA,
  UNKNOWN_ASSET,
  assetCode,
  faultInPositiveDecimal,
  tidyDecimal,
} from '../money/money-rules.js';
import type { Fault } from '../platform/errors/refusal.js';
import { VersionField } from '../platform/http/version.js';
import { type Dto, Field, type Rule } from '../platform/validation/field.js';
import { isJsonObject } from '../platform/validation/json.js';
import { compacted, instant, wholeNumber } from '../platform/validation/rules.js';

// A client that stamps its rates "now" may have a clock slightly ahead of ours.
const CLOCK_SKEW_MS = 2000;

// Several times the number of assets.
const MAX_RATES = 1000;

const ratesByAsset: Rule = {
  tidy(value, { path, faults }) {
    if (!isJsonObject(value)) return value;
    if (Object.keys(value).length > MAX_RATES) return [];
    const rates = new Map<string, unknown>();
    for (const [name, given] of Object.entries(value)) {
      const [code, rate] = [compacted(name), tidyDecimal(given)];
      const message = rates.has(code)
        ? `names ${code} a second time`
        : findAsset(code)
          ? faultInPositiveDecimal(rate)
          : UNKNOWN_ASSET;
      if (message) faults.push({ path: `${path}.${name}`, message });
      rates.set(code, rate);
    }
    return Object.fromEntries(rates);
  },
  faultIn: (value) =>
    isJsonObject(value) && Object.keys(value).length > 0
      ? undefined
      : `must be an object with one rate or more, and ${MAX_RATES} at most, such as {"USD": "1.1790"}`,
  schema: { type: 'object', additionalProperties: { oneOf: DECIMAL_SCHEMA }, selfRequired: true },
};

export class SetRatesDto implements Dto {
  @Field(assetCode, { example: 'EUR' })
  base!: string;

  @Field(ratesByAsset, {
    description: 'Units of each asset for one unit of the base.',
    example: { USD: '1.1790', GBP: '0.8818', JPY: '129.62' },
  })
  rates!: Record<string, string>;

  @Field(instant, { optional: true, description: 'When the rates held. Now, if absent.' })
  asOf?: Date;

  @Field(wholeNumber(0, BASIS_POINTS - 1), { default: 0, description: 'Taken from every swap.' })
  spreadBps!: number;

  @VersionField('the rates') version?: string;

  faultsBetweenFields(): Fault[] {
    const faults: Fault[] = [];
    if (this.asOf instanceof Date && this.asOf.getTime() > Date.now() + CLOCK_SKEW_MS) {
      faults.push({ path: 'asOf', message: 'must not be in the future' });
    }
    const ownRate: unknown = findAsset(this.base) && this.rates?.[this.base];
    if (typeof ownRate === 'string' && !/^0*1(\.0*)?$/.test(ownRate)) {
      faults.push({ path: `rates.${this.base}`, message: 'must be 1, as it is the base' });
    }
    return faults;
  }
}
