import type { PolicyRule } from '../../identity/tenant.entity.js';
import { type TenantControls, mostApprovals } from '../../identity/tenants.js';
import { type Money, totalsOf } from '../../money/amounts.js';
import { inWholeUnits } from '../../money/conversion.js';
import { Fraction } from '../../money/fraction.js';

/** What the policy asks of a plan. An amount that cannot be priced is undefined, and is over every limit. */
export interface PlanFacts {
  /** Its own account, its lenders, and those that its paying bank accounts list. */
  accounts: string[];
  payouts: (Money | undefined)[];
  /** What its other steps move. A swap counts by what it sells. */
  others: (Money | undefined)[];
}

export interface Need {
  required: number;
  /** Somebody of each must be among those who approve. */
  groups: string[];
  verifiedOnly: boolean;
}

type Controls = Pick<TenantControls, 'approvals' | 'rules'>;

/** The one place that says who must approve a plan. */
export function needOf(controls: Controls, facts: PlanFacts): Need {
  return mostNeeded({ ...controls, rules: controls.rules.filter((rule) => fits(rule, facts)) });
}

/** What a plan that fits every rule would need. So does a change to the policy itself. */
export function mostNeeded(controls: Controls): Need {
  const { rules } = controls;
  return {
    required: mostApprovals(controls),
    groups: [...new Set(rules.flatMap(({ group }) => group ?? []))].sort(),
    verifiedOnly: rules.some(({ verifiedOnly }) => verifiedOnly),
  };
}

export function accountsNamedBy({ rules }: Controls): string[] {
  return [...new Set(rules.flatMap(({ accounts }) => accounts ?? []))];
}

function fits({ over, accounts }: PolicyRule, facts: PlanFacts): boolean {
  if (accounts && !facts.accounts.some((account) => accounts.includes(account))) return false;
  return !over || isOver(over, facts.payouts) || isOver(over, facts.others);
}

/** Each currency uses up its share of its own limit. Nothing is converted, since one admin could bend the rates. */
function isOver(limits: Record<string, string>, amounts: (Money | undefined)[]): boolean {
  const known = amounts.filter((money) => money !== undefined);
  if (known.length < amounts.length) return true;
  let used = new Fraction(0n);
  for (const money of totalsOf(known).filter(({ units }) => units > 0n)) {
    const limit = limits[money.asset];
    if (limit === undefined) return true;
    used = used.plus(inWholeUnits(money).over(Fraction.of(limit)));
  }
  return used.exceeds(new Fraction(1n));
}
