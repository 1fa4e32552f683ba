import { BankAccount } from '../banking/accounts/bank-account.entity.js';
import type { ListedBankAccount } from '../banking/accounts/bank-accounts.js';
import { payerOf } from '../banking/accounts/payer.js';
import type { Money } from '../money/amounts.js';
import type { Flow } from './plan-facts.js';

export const LAPSES = [
  'amounts_changed',
  'new_warning',
  'bank_accounts_changed',
  'approver_removed',
] as const;
export type Lapse = (typeof LAPSES)[number];

// Rates move between an approval and the execution.
const TOLERATED_PERCENT = 2n;

/** What an approver saw of a plan, besides the plan itself. One from before version 0.3.0 has only the payers. */
export interface Coverage extends PayingAccounts {
  /** By step, the minor units that it sells and that it gives. Only for a plan that converts, as no other's can change. */
  amounts?: [input: string | null, output: string | null][];
  /** From `graveMatters`. */
  warnings?: string[];
}

export interface PayingAccounts {
  /** The ledger account that pays. */
  account: string;
  /** One for each currency that the plan pays from. */
  payers: { asset: string; bankAccountId: string; bank: string | null }[];
}

/** A plan as it stands now. */
export interface Circumstances {
  flows: Flow[];
  /** From `bankAccountsFor`. */
  banks: readonly ListedBankAccount[];
  /** From `graveMatters`. */
  matters: string[];
}

interface Warning {
  step: number | null;
  code: string;
  grave: boolean;
  repeatsStep?: number;
  repeatsPaymentId?: string;
  repeatsPlanId?: string;
}

/** Each grave warning, and each thing that it repeats. So one that names less than before is not new, and a draft that has become a payment is. */
export function graveMatters(warnings: Warning[]): string[] {
  return warnings
    .filter(({ grave }) => grave)
    .flatMap(({ step, code, repeatsStep, repeatsPaymentId, repeatsPlanId }) =>
      ['', repeatsStep, repeatsPaymentId, repeatsPlanId].flatMap((repeated) =>
        repeated === undefined ? [] : `${step} ${code} ${repeated}`,
      ),
    );
}

export function payingAccountsOf(account: string, payers: BankAccount[]): PayingAccounts {
  return {
    account,
    payers: payers.map((payer) => ({
      asset: payer.asset,
      bankAccountId: payer.id,
      bank: bankOf(payer),
    })),
  };
}

export function coverageOf(
  payers: PayingAccounts,
  { flows, matters }: Omit<Circumstances, 'banks'>,
): Coverage {
  const unitsOf = (money: Money | undefined): string | null => money?.units.toString() ?? null;
  const amounts: Coverage['amounts'] = converts(flows)
    ? flows.map(({ input, output }) => [unitsOf(input), unitsOf(output)])
    : undefined;
  return { ...payers, amounts, warnings: matters };
}

/** Why an approval does not count now. Undefined if it does. */
export function lapseOf(
  coverage: Coverage,
  { flows, banks, matters }: Circumstances,
): Lapse | undefined {
  if (!hasSamePayers(coverage, banks)) return 'bank_accounts_changed';
  if (converts(flows) && !hasNearAmounts(coverage, flows)) return 'amounts_changed';
  return hasNewWarning(coverage, matters) ? 'new_warning' : undefined;
}

export function hasNewWarning({ warnings }: Coverage, matters: string[]): boolean {
  const seen = new Set(warnings ?? matters);
  return matters.some((matter) => !seen.has(matter));
}

function hasSamePayers(
  { account, payers }: Coverage,
  banks: readonly ListedBankAccount[],
): boolean {
  return payers.every(({ asset, bankAccountId, bank }) => {
    const payer = payerOf(banks, account, asset);
    return payer?.id === bankAccountId && bankOf(payer) === bank;
  });
}

/** An amount that cannot be priced has not changed: the plan is refused for its missing rate. */
function hasNearAmounts({ amounts }: Coverage, flows: Flow[]): boolean {
  const isNear = (now: Money | undefined, approved: string | null | undefined): boolean => {
    const [units, before] = [now?.units, BigInt(approved ?? 0)];
    return (
      units === undefined ||
      (units > before ? units - before : before - units) * 100n <= before * TOLERATED_PERCENT
    );
  };
  return (
    amounts !== undefined &&
    flows.every(
      ({ input, output }, step) =>
        isNear(input, amounts[step]?.[0]) && isNear(output, amounts[step]?.[1]),
    )
  );
}

function converts(flows: Flow[]): boolean {
  return flows.some(({ type, fromAsset }) => type === 'swap' || fromAsset !== undefined);
}

/** `PUT` can change the BIC beside an account number, and then that number is another bank's. */
function bankOf({ holder }: BankAccount): string | null {
  return holder.IBAN === undefined ? (holder.BIC ?? null) : null;
}
