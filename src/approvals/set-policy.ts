import type { Author } from '../history/actor.js';
import { oldAndNew, recordHistory } from '../history/history-log.js';
import { holdApprovers } from '../identity/people/members.js';
import { lockControls, setRules } from '../identity/tenants.js';
import { unknownAccounts } from '../ledger/accounts/accounts.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { changedMeanwhile, isStale } from '../platform/http/version.js';
import { Policy, viewPolicy } from './policy.dto.js';
import { accountsNamedBy, mostNeeded } from './policy/need.js';
import { missingGroupsOf } from './policy/progress.js';

export const POLICY_SUBJECT = 'policy';

/** A policy that nobody could meet would stop every payment, and its own repair with them. */
export async function setPolicy(
  tx: Transaction,
  author: Author,
  { rules, version }: Policy,
): Promise<Policy> {
  const { tenantId } = author;
  const [approvers, before, unknown] = await Promise.all([
    holdApprovers(tx, tenantId),
    lockControls(tx, tenantId),
    unknownAccounts(tx, tenantId, accountsNamedBy({ approvals: 0, rules })),
  ]);
  const detail = oldAndNew({ rules: before.rules }, { rules });
  if (detail && isStale(version, viewPolicy(before.rules).version))
    throw changedMeanwhile('The policy');
  const { required, groups } = mostNeeded({ approvals: 0, rules });
  const causes = [
    ...unknown.slice(0, 3).map((name) => `There is no account named "${name}".`),
    ...missingGroupsOf({ groups }, approvers).map(
      (group) => `No approver is in the group "${group}".`,
    ),
    ...(required > approvers.length
      ? [
          `A rule needs ${required} approvals, and only ${approvers.length} of the people are approvers.`,
        ]
      : []),
  ];
  if (causes.length > 0) throw new Refusal('policy_unsatisfiable', causes.join(' '));

  setRules(tx, tenantId, rules);
  if (detail)
    recordHistory(tx, author, { action: 'policy.changed', subject: POLICY_SUBJECT, detail });
  return viewPolicy(rules);
}
