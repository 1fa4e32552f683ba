import { TREASURY_ACCOUNT, accountName } from '../../ledger/accounts/account-name.js';
import { amountOf, assetCode } from '../../money/money-rules.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { NeedsOneOf } from '../../platform/validation/alternatives.js';
import { type Dto, Field } from '../../platform/validation/field.js';
import { nested } from '../../platform/validation/read-dto.js';
import { oneOf, text } from '../../platform/validation/rules.js';
import { PayStep, isConverting } from './pay-step.dto.js';
import { AssetAmountDto, type StepAmount, stepAmountOf } from './step-amount.js';

export class TransferStep {
  @Field(oneOf(['transfer'])) type!: 'transfer';
  @Field(assetCode) asset!: string;
  @Field(stepAmountOf('asset')) amount!: StepAmount;
  @Field(accountName) to!: string;
}

@NeedsOneOf(['amount'], ['buyAmount'])
export class SwapStep implements Dto {
  @Field(oneOf(['swap'])) type!: 'swap';
  @Field(assetCode) from!: string;
  @Field(assetCode) to!: string;

  @Field(assetCode, { optional: true, description: 'If given, it must equal `from`.' })
  asset?: string;

  @Field(stepAmountOf('from'), { optional: true, description: 'How much of `from` to sell.' })
  amount?: StepAmount;

  @Field(amountOf('to'), { optional: true, description: 'The least that `amount` must buy.' })
  minRecv?: string;

  @Field(stepAmountOf('to'), { optional: true, description: 'Exactly how much of `to` to buy.' })
  buyAmount?: StepAmount;

  @Field(amountOf('from'), { optional: true, description: 'The most that `buyAmount` may cost.' })
  maxSpend?: string;
  @Field(text(255), {
    optional: true,
    description:
      "The bank's reference of a deal, whose `amount` and `buyAmount` are then booked as they are.",
  })
  deal?: string;

  faultsBetweenFields(): Fault[] {
    const sells = this.amount !== undefined;
    const buys = this.buyAmount !== undefined;
    const isDeal = this.deal !== undefined;
    type Check = [broken: boolean, path: string, message: string];
    const checks: Check[] = [
      [this.from !== undefined && this.from === this.to, 'to', 'must differ from "from"'],
      [this.asset !== undefined && this.asset !== this.from, 'asset', 'must equal "from"'],
      [!sells && !buys && !isDeal, 'amount', 'is required, unless there is a buyAmount'],
      [
        sells && buys && !isDeal,
        'buyAmount',
        'must be left out when there is an amount, unless there is a deal',
      ],
      ...(['amount', 'buyAmount'] as const).map((path): Check => [
        isDeal && typeof this[path] !== 'string',
        path,
        'must be given as a number with a deal',
      ]),
      ...(['minRecv', 'maxSpend'] as const).map((path): Check => [
        isDeal && this[path] !== undefined,
        path,
        'must be left out when there is a deal, which fixes both amounts',
      ]),
      [
        !sells && this.minRecv !== undefined,
        'minRecv',
        'goes with amount; limit a buyAmount with maxSpend',
      ],
      [
        !buys && this.maxSpend !== undefined,
        'maxSpend',
        'goes with buyAmount; limit an amount with minRecv',
      ],
    ];
    return checks.filter(([broken]) => broken).map(([, path, message]) => ({ path, message }));
  }
}

export class BorrowStep {
  @Field(oneOf(['borrow'])) type!: 'borrow';
  @Field(assetCode) asset!: string;
  @Field(stepAmountOf('asset')) amount!: StepAmount;
  @Field(accountName, { default: TREASURY_ACCOUNT, description: 'The lender.' }) from!: string;
  @Field(nested(AssetAmountDto), { optional: true }) collateral?: AssetAmountDto;
}

@NeedsOneOf(['amount'], ['release'])
export class RepayStep implements Dto {
  @Field(oneOf(['repay'])) type!: 'repay';
  @Field(assetCode) asset!: string;

  @Field(stepAmountOf('asset'), {
    optional: true,
    description: 'May be left out with a `release`.',
  })
  amount?: StepAmount;

  @Field(accountName, { default: TREASURY_ACCOUNT, description: 'The lender.' }) to!: string;
  @Field(nested(AssetAmountDto), { optional: true }) release?: AssetAmountDto;

  faultsBetweenFields(): Fault[] {
    if (this.amount !== undefined || this.release !== undefined) return [];
    return [{ path: 'amount', message: 'is required, unless there is a release' }];
  }
}

export const STEP_CLASSES = {
  transfer: TransferStep,
  swap: SwapStep,
  borrow: BorrowStep,
  repay: RepayStep,
  pay: PayStep,
};

export type StepType = keyof typeof STEP_CLASSES;
export type Step = InstanceType<(typeof STEP_CLASSES)[StepType]>;
export const STEP_TYPES = Object.keys(STEP_CLASSES) as StepType[];

/** Its amounts depend on the rates. */
export function needsRate(step: Step): boolean {
  return step.type === 'swap' || (step.type === 'pay' && isConverting(step));
}

/** The same for a deal however its reference was typed. Deals are stored under it, so a change needs a migration. */
export function dealOf(step: Step | undefined): string | undefined {
  return step?.type === 'swap' && typeof step.deal === 'string'
    ? step.deal.replace(/\s/g, '').toUpperCase()
    : undefined;
}
