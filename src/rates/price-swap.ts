import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { formatUnits, toUnits } from '../money/amounts.js';
import { SHOWN_RATE_DIGITS } from '../money/conversion.js';
import { amountOf, assetCode } from '../money/money-rules.js';
import type { Fault } from '../platform/errors/refusal.js';
import { type Dto, Field } from '../platform/validation/field.js';
import type { Market } from './market.js';

export class QuoteQuery implements Dto {
  @Field(assetCode, { example: 'EUR' }) from!: string;
  @Field(assetCode, { example: 'USD' }) to!: string;
  @Field(amountOf('from'), { optional: true, description: 'What is sold.' }) amount?: string;
  @Field(amountOf('to'), { optional: true, description: 'Or else what is bought.' })
  buyAmount?: string;

  faultsBetweenFields(): Fault[] {
    const hasBoth = this.amount !== undefined && this.buyAmount !== undefined;
    return hasBoth
      ? [{ path: 'buyAmount', message: 'must be left out when there is an amount' }]
      : [];
  }
}

export class QuoteView {
  @ApiProperty({ description: 'After the spread, rounded for display.' }) rate!: string;
  @ApiProperty() spreadBps!: number;
  @ApiPropertyOptional({ description: 'What is sold, if either amount was given.' })
  amount?: string;
  @ApiPropertyOptional({ description: 'What that buys.' }) buyAmount?: string;
}

/** What a `swap` step with these fields would book now. */
export function priceSwap(market: Market, { from, to, amount, buyAmount }: QuoteQuery): QuoteView {
  const quote = market.quote(from, to);
  const price = { rate: quote.rate.toDecimal(SHOWN_RATE_DIGITS), spreadBps: quote.spreadBps };
  if (amount !== undefined)
    return {
      ...price,
      amount,
      buyAmount: formatUnits(quote.unitsBoughtFor(toUnits(amount, from)), to),
    };
  if (buyAmount === undefined) return price;
  return {
    ...price,
    amount: formatUnits(quote.unitsSpentOn(toUnits(buyAmount, to)), from),
    buyAmount,
  };
}
