import type { Money } from '../money/amounts.js';
import { Payment } from './payment.entity.js';

/** How far the bank's rate may be from ours before a person must look. */
const TOLERATED_PERCENT = 5n;

export type PaymentMoney = Pick<
  Payment,
  'asset' | 'amount' | 'instructedAsset' | 'instructedAmount'
>;

/** SQL for `instructedOf` the payment `p`. */
export const INSTRUCTED_ASSET = 'coalesce(p.instructed_asset, p.asset)';
export const INSTRUCTED_AMOUNT = 'coalesce(p.instructed_amount, p.amount)';

export function isConverted({ instructedAsset }: Pick<Payment, 'instructedAsset'>): boolean {
  return instructedAsset !== null;
}

/** What the bank is asked to pay. */
export function instructedOf({
  asset,
  amount,
  instructedAsset,
  instructedAmount,
}: PaymentMoney): Money {
  return { asset: instructedAsset ?? asset, units: BigInt(instructedAmount ?? amount) };
}

export function isNearEnough(units: bigint, expected: bigint): boolean {
  return (
    (units > expected ? units - expected : expected - units) * 100n <= expected * TOLERATED_PERCENT
  );
}

/** Whether the bank may have booked just this for the payment, in the bank account's currency. */
export function mayCost(payment: PaymentMoney, units: bigint): boolean {
  const expected = BigInt(payment.amount);
  return isConverted(payment) ? isNearEnough(units, expected) : units === expected;
}

/** SQL for `mayCost` of the payment `p`. */
export function mayCostInSql(units: string): string {
  return `(p.amount = ${units} OR p.instructed_asset IS NOT NULL AND abs(p.amount - ${units}) * 100 <= p.amount * ${TOLERATED_PERCENT})`;
}

/** What comes back of a converted payment is converted again, so it is seldom what was paid. */
export function isAllBack(payment: PaymentMoney & Pick<Payment, 'returnedAmount'>): boolean {
  const returned = BigInt(payment.returnedAmount);
  return returned >= BigInt(payment.amount) || mayCost(payment, returned);
}

export const IS_ALL_BACK = `(p.returned_amount >= p.amount OR ${mayCostInSql('p.returned_amount')})`;
