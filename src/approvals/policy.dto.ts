import { groupName } from '../identity/people/members.js';
import type { PolicyRule } from '../identity/tenant.entity.js';
import { accountName } from '../ledger/accounts/account-name.js';
import { findAsset } from '../money/assets.js';
import { UNKNOWN_ASSET, amountOf, tidyDecimal } from '../money/money-rules.js';
import type { Fault } from '../platform/errors/refusal.js';
import { VersionField, versionOf } from '../platform/http/version.js';
import { type Dto, Field, type Rule } from '../platform/validation/field.js';
import { isJsonObject } from '../platform/validation/json.js';
import { nested } from '../platform/validation/read-dto.js';
import { compacted, flag, itemsOf, wholeNumber } from '../platform/validation/rules.js';

const MAX_RULES = 100;
const MAX_GROUPS = 10;
const MAX_NAMES = 1000;

/** They are kept as written, but for the currencies' letter case. */
const limits: Rule = {
  tidy(value, { path, faults }) {
    if (!isJsonObject(value) || Object.keys(value).length > MAX_NAMES) return value;
    const byAsset = new Map<string, unknown>();
    for (const [name, given] of Object.entries(value)) {
      const [asset, limit] = [compacted(name), tidyDecimal(given)];
      const message = byAsset.has(asset)
        ? `names ${asset} a second time`
        : findAsset(asset)
          ? faultInLimit(limit, asset)
          : UNKNOWN_ASSET;
      if (message) faults.push({ path: `${path}.${name}`, message });
      byAsset.set(asset, limit);
    }
    return Object.fromEntries(byAsset);
  },
  faultIn: (value) =>
    isJsonObject(value) && Object.keys(value).length > 0 && Object.keys(value).length <= MAX_NAMES
      ? undefined
      : 'must be an object with a limit for one currency or more, such as {"EUR": "50000"}',
  schema: { type: 'object', additionalProperties: { type: 'string' } },
};

/** `50.000` is refused in euros, since whoever writes it may mean fifty thousand. */
function faultInLimit(limit: unknown, asset: string): string | undefined {
  return amountOf('asset').faultIn(limit, { asset });
}

export class PolicyRuleDto implements PolicyRule, Dto {
  @Field(limits, {
    optional: true,
    description:
      'It applies only to a plan that is over these limits, or has a currency that has none.',
    example: { EUR: '50000' },
  })
  over?: Record<string, string>;

  @Field(itemsOf(accountName, 'account names', 1, MAX_NAMES), {
    optional: true,
    description: 'It applies only to a plan that uses the money or bank account of one of these.',
  })
  accounts?: string[];

  @Field(wholeNumber(0, 99), { optional: true, example: 1 }) approvals?: number;
  @Field(groupName, {
    optional: true,
    description: 'Somebody of it must be among those who approve.',
  })
  group?: string;
  @Field(flag, { optional: true, description: 'Only verified beneficiaries can be paid.' })
  verifiedOnly?: boolean;

  faultsBetweenFields(): Fault[] {
    if (this.group !== undefined && !this.approvals)
      return [{ path: 'approvals', message: 'must be 1 or more when there is a group' }];
    return this.approvals === undefined && !this.verifiedOnly
      ? [{ path: 'approvals', message: 'is required, unless the rule is verifiedOnly' }]
      : [];
  }
}

export class PolicyDto implements Policy, Dto {
  @Field(itemsOf(nested(PolicyRuleDto), 'rules', 0, MAX_RULES), { example: [] })
  rules!: PolicyRuleDto[];

  @VersionField('the policy') version?: string;

  faultsBetweenFields(): Fault[] {
    const groups = Array.isArray(this.rules)
      ? new Set(this.rules.flatMap((rule) => rule?.group ?? []))
      : undefined;
    return groups && groups.size > MAX_GROUPS
      ? [{ path: 'rules', message: `must name at most ${MAX_GROUPS} groups` }]
      : [];
  }
}

export interface Policy {
  rules: PolicyRule[];
  version?: string;
}

export function viewPolicy(rules: PolicyRule[]): Required<Policy> {
  return { rules, version: versionOf([rules]) };
}
