import { isMakerOf } from '../../history/actor.js';
import type { Member } from '../../identity/people/members.js';
import type { TenantControls } from '../../identity/tenants.js';
import { reaches } from '../../rights/rights.js';
import { type Need, mostNeeded } from '../policy/need.js';
import { ProgressView, progressOf } from '../policy/progress.js';
import { Proposal, type ProposalAction, type ProposalApproval } from './proposal.entity.js';

/** These change who can approve, so they need as much as any plan could. */
const OF_CONTROLS: ProposalAction[] = ['policy.set', 'person.add', 'person.change'];

const ONE_APPROVER: Need = { required: 1, groups: [], verifiedOnly: false };

/** Those given by people who have been approvers ever since. */
export function approvalsThatCount(
  { approvals, within }: Proposal,
  approvers: Member[],
): ProposalApproval[] {
  return approvals.filter(({ approverTerm }) =>
    approvers.some((person) => person.approverTerm === approverTerm && reaches(person, within)),
  );
}

/** Whatever the policy says by now, it takes one approver who is not the proposer. */
export function progressOfProposal(
  proposal: Proposal,
  controls: TenantControls,
  approvers: Member[],
): ProgressView {
  const terms = approvalsThatCount(proposal, approvers).map(({ approverTerm }) => approverTerm);
  const given = approvers.filter(
    ({ approverTerm }) => approverTerm && terms.includes(approverTerm),
  );
  const others = approvers.filter(
    (person) => !isMakerOf(proposal, person.id) && reaches(person, proposal.within),
  );
  if (!OF_CONTROLS.includes(proposal.action)) return progressOf(ONE_APPROVER, given, others);
  const proposer = approvers.filter(
    (person) => person.id === proposal.createdBy && reaches(person, proposal.within),
  );
  const need = mostNeeded(controls);
  return progressOf(
    { ...need, required: Math.max(need.required, proposer.length + 1) },
    [...proposer, ...given],
    others,
  );
}
