import { type Money, parseUnits } from '../../../../money/amounts.js';
import { findAsset } from '../../../../money/assets.js';
import type { ReportedAmount } from './bank-report.js';

/** Undefined unless the bank wrote an exact amount of an asset that we know. */
export function exactMoney(amount: ReportedAmount | undefined): Money | undefined {
  const asset = findAsset(amount?.currency)?.code;
  const units = amount && asset ? parseUnits(amount.value, asset) : undefined;
  return asset && units !== undefined ? { asset, units } : undefined;
}
