import { findAsset } from '../../money/assets.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { type StepAmount, StepOutputDto } from './step-amount.js';
import type { Step } from './steps.dto.js';

type AmountField = [field: string, amount: StepAmount | undefined, asset: string | undefined];

/** The other account that a step moves money to or from, and the field that names it. */
export function counterpartyOf(step: Step): { field: string; account: string } | undefined {
  if (step.type === 'transfer' || step.type === 'repay') return { field: 'to', account: step.to };
  return step.type === 'borrow' ? { field: 'from', account: step.from } : undefined;
}

/** Faults in how a step fits its plan: whom it deals with, and whose output it uses. */
export function faultsInLinks(
  steps: (Step | undefined)[],
  index: number,
  account: string,
): Fault[] {
  const step = steps[index];
  if (!step) return [];
  const faults: Fault[] = [];
  const add = (field: string, message: string | undefined): void => {
    if (message) faults.push({ path: `steps[${index}].${field}`, message });
  };

  const counterparty = counterpartyOf(step);
  if (counterparty?.account === account && !onlyReleases(step)) {
    add(counterparty.field, "must not be the plan's own account");
  }
  for (const [field, amount, asset] of amountsOf(step)) {
    if (!(amount instanceof StepOutputDto) || !Number.isInteger(amount.step)) continue;
    const isEarlier = amount.step < index;
    add(
      field,
      isEarlier ? faultInAsset(steps[amount.step], asset) : 'must refer to an earlier step',
    );
  }
  return faults;
}

function onlyReleases(step: Step | undefined): boolean {
  return step?.type === 'repay' && step.amount === undefined;
}

function faultInAsset(source: Step | undefined, asset: string | undefined): string | undefined {
  if (onlyReleases(source)) return 'must refer to a step that has an amount';
  const output = findAsset(source?.type === 'swap' ? source.to : source?.asset);
  const wanted = findAsset(asset);
  if (!output || !wanted || output === wanted) return undefined;
  return `must be in ${wanted.code}, but the step that it refers to gives ${output.code}`;
}

function amountsOf(step: Step): AmountField[] {
  if (step.type === 'swap') {
    return [
      ['amount', step.amount, step.from],
      ['buyAmount', step.buyAmount, step.to],
    ];
  }
  const amounts: AmountField[] = [['amount', step.amount, step.asset]];
  if (step.type === 'borrow') {
    amounts.push(['collateral.amount', step.collateral?.amount, step.collateral?.asset]);
  } else if (step.type === 'repay') {
    amounts.push(['release.amount', step.release?.amount, step.release?.asset]);
  }
  return amounts;
}
