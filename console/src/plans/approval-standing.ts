import type { Me, Schemas } from '../api/types';
import { needInWords } from '../approvals/need-words';

export type Approvals = Schemas['ApprovalsView'];

/** Where a draft stands for the person who is looking at it. The API has the last word. */
export interface Standing {
  isAwaited: boolean;
  mayApprove: boolean;
  mayExecute: boolean;
  /** What happens next, and why this person cannot do it if they cannot. */
  explanation: string;
}

export function standingOf(given: Approvals, me: Me): Standing {
  const { missing, approvals, createdBy, ownedBy, awaiting } = given;
  const isMaker = [createdBy.id, ownedBy?.id].includes(me.actor.id);
  const hasApproved = approvals.some(({ actor }) => actor.id === me.actor.id);
  const isApprover = me.scopes.includes('approve');
  const mayExecute =
    me.scopes.includes('execute') && missing === 0 && !(isMaker && me.controls.fourEyes);

  function whyNot(): string {
    if (missing > 0) return isApprover && isMaker ? 'You made it, so you cannot approve it.' : '';
    if (mayExecute) return '';
    return `${isApprover ? 'You made it, so someone else must' : 'Only an approver can'} execute it.`;
  }
  return {
    isAwaited: awaiting.some(({ id }) => id === me.actor.id),
    mayApprove: isApprover && !isMaker && !hasApproved,
    mayExecute,
    explanation: `${needInWords(given)} ${whyNot()}`.trim(),
  };
}
