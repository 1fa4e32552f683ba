import type { PolicyRule } from '../api/types';
import { formatMoney, moneyIn } from '../format/amounts';
import { counted } from '../format/text';

const eitherOf = (names: string[]): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names);

export function ruleInSentence({
  over,
  accounts,
  approvals = 0,
  group,
  verifiedOnly,
}: PolicyRule): string {
  const conditions = [
    accounts && `that uses the money or bank account of ${eitherOf(accounts)}`,
    over && `that is over ${eitherOf(moneyIn(over).map(formatMoney))}, or in any other currency,`,
  ].filter(Boolean);
  const from = group ? `, ${approvals === 1 ? '' : 'one of them '}from somebody in ${group}` : '';
  const demands = [
    approvals > 0 && `needs ${counted(approvals, 'approval')}${from}`,
    verifiedOnly && 'may pay only verified beneficiaries',
  ].filter(Boolean);
  return `${conditions.length > 0 ? `A plan ${conditions.join(' and ')}` : 'Every plan'} ${demands.join(', and ') || 'needs no approval by this rule'}.`;
}

export function rulesInWords(rules: PolicyRule[]): string {
  return rules.map(ruleInSentence).join(' ') || 'No rules.';
}
