import { TREASURY_ACCOUNT, accountName } from '../../ledger/accounts/account-name.js';
import { amountOf, assetCode } from '../../money/money-rules.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { type Dto, Field } from '../../platform/validation/field.js';
import { nested } from '../../platform/validation/read-dto.js';
import { oneOf } from '../../platform/validation/rules.js';
import { PayStep } from './pay-step.dto.js';
import { AssetAmountDto, type StepAmount, stepAmountOf } from './step-amount.js';

export class TransferStep {
  @Field(oneOf(['transfer'])) type!: 'transfer';
  @Field(assetCode) asset!: string;
  @Field(stepAmountOf('asset')) amount!: StepAmount;
  @Field(accountName) to!: string;
}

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

  faultsBetweenFields(): Fault[] {
    const sells = this.amount !== undefined;
    const buys = this.buyAmount !== undefined;
    const checks: [broken: boolean, path: string, message: string][] = [
      [this.from !== undefined && this.from === this.to, 'to', 'must differ from "from"'],
      [this.asset !== undefined && this.asset !== this.from, 'asset', 'must equal "from"'],
      [!sells && !buys, 'amount', 'is required, unless there is a buyAmount'],
      [sells && buys, 'buyAmount', 'must be left out when there is an amount'],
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
