import { unitsOfField } from '../../money/money-rules.js';
import { type Fault, invalid } from '../../platform/errors/refusal.js';
import type { ChangeBankAccountDto } from './bank-accounts.dto.js';
import type { ListedBankAccount } from './bank-accounts.js';

const FIXED = ['asset', 'IBAN', 'accountNumber', 'sortCode', 'routingNumber'] as const;

/** The bank account with the changes made. Whatever says which account it is cannot change. */
export function withChanges(
  before: ListedBankAccount,
  changes: ChangeBankAccountDto,
): ListedBankAccount {
  const faults = faultsIn(changes, before);
  if (faults.length > 0) throw invalid(faults);
  const kept = {
    ...before.holder,
    label: before.label ?? undefined,
    overdraft: before.overdraft ?? undefined,
  };
  for (const field of changes.clear ?? []) kept[field] = undefined;
  const {
    name = kept.name,
    BIC = kept.BIC,
    address = kept.address,
    initiatorId = kept.initiatorId,
    label = kept.label,
    accounts = before.accounts,
  } = changes;
  return {
    ...before,
    holder: { ...before.holder, name, BIC, address, initiatorId },
    label: label ?? null,
    accounts: accounts.toSorted(),
    overdraft:
      changes.overdraft === undefined
        ? (kept.overdraft ?? null)
        : String(unitsOfField('overdraft', changes.overdraft, before.asset)),
    timeZone: changes.timeZone ?? before.timeZone,
    calendar: changes.calendar ?? before.calendar,
  };
}

function faultsIn(changes: ChangeBankAccountDto, { asset, holder }: ListedBankAccount): Fault[] {
  const present = { ...holder, asset };
  const cleared = new Set<string>(changes.clear);
  const fixed = holder.IBAN === undefined ? [...FIXED, 'BIC' as const] : FIXED;
  const changed = fixed.filter(
    (field) =>
      (changes[field] ?? (cleared.has(field) ? undefined : present[field])) !== present[field],
  );
  const contradicted = [...new Set(changes.clear)].filter((field) => changes[field] !== undefined);
  return [
    ...changed.map((path) => ({
      path,
      message: 'cannot be changed, as that would be another account; add a new bank account',
    })),
    ...contradicted.map((path) => ({ path, message: 'must be left out when clear names it' })),
  ];
}
