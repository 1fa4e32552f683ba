import type { Step } from '../api/types';
import { formatAmount, formatMoney } from '../format/amounts';
import { accountNumberOf, addressInWords, capitalised } from '../format/text';
import type { StepResult } from './step-amounts';

export const CHARGE_BEARERS = {
  SHAR: 'Charges shared',
  DEBT: 'We pay all charges',
  CRED: 'The beneficiary pays all charges',
};

/** A step's `reference`. Plans and creditors have references too, so it goes by another name. */
export const STEP_REFERENCE = 'Our invoice id';

interface StepWords {
  title: string;
  /** Every other term of the step, so that an approver sees all that they approve. */
  terms: (string | false | undefined)[];
}

type StepAmount = string | number | { step: number };

function money(asset: string, amount: StepAmount): string {
  if (typeof amount === 'object') return `the ${asset} of step ${amount.step + 1}`;
  return formatMoney({ asset, amount: String(amount) });
}

export function describeStep(step: Step, result?: StepResult): StepWords {
  const source =
    typeof step.amount === 'object' && `Uses the result of step ${step.amount.step + 1}`;
  switch (step.type) {
    case 'pay': {
      const { beneficiary, priority, chargeBearer, purpose } = step;
      return {
        title: `Pay ${beneficiary.name}`,
        terms: [
          accountNumberOf(beneficiary),
          beneficiary.BIC,
          addressInWords(beneficiary.address),
          step.remittance ?? step.creditorReference,
          step.fromAsset &&
            step.fromAsset !== step.asset &&
            `The bank converts it from ${step.fromAsset}${result?.input ? `, at about ${formatMoney(result.input)}` : ''}`,
          step.fromAsset &&
            step.maxSpend !== undefined &&
            `At most ${money(step.fromAsset, step.maxSpend)} is set aside`,
          beneficiary.accountType && `${capitalised(beneficiary.accountType)} account`,
          step.reference && `${STEP_REFERENCE}: ${step.reference}`,
          step.code && `Code ${step.code}`,
          purpose && `Purpose ${purpose}`,
          priority && `Priority ${priority}`,
          chargeBearer && CHARGE_BEARERS[chargeBearer],
          source,
          step.row !== undefined && `Spreadsheet row ${step.row}`,
        ],
      };
    }
    case 'transfer':
      return { title: `Transfer to ${step.to}`, terms: [source] };
    case 'swap': {
      const sold = result?.input?.amount ?? step.amount;
      return {
        title: `Swap ${step.from} for ${step.to}`,
        terms: [
          sold !== undefined && `Sells ${money(step.from, sold)}`,
          result?.rate && `Rate ${formatAmount(result.rate)}`,
          step.deal && `Deal ${step.deal}`,
          step.minRecv !== undefined && `Buys at least ${money(step.to, step.minRecv)}`,
          step.maxSpend !== undefined && `Costs at most ${money(step.from, step.maxSpend)}`,
        ],
      };
    }
    case 'borrow': {
      const { collateral } = step;
      const pledge = collateral && `Pledges ${money(collateral.asset, collateral.amount)}`;
      return { title: `Borrow from ${step.from}`, terms: [source, pledge] };
    }
    case 'repay': {
      const release = step.release && `Releases ${money(step.release.asset, step.release.amount)}`;
      return { title: `Repay ${step.to}`, terms: [source, release] };
    }
  }
}
