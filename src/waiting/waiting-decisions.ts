import { pendingProposals } from '../approvals/proposals/proposal-store.js';
import { ProposalView, viewProposals } from '../approvals/proposals/proposals.views.js';
import { isMakerOf } from '../history/actor.js';
import type { Caller } from '../identity/caller.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { reaches } from '../rights/rights.js';
import { FIRST_FEW, WaitingView } from './waiting.views.js';

const TO_VERIFY = statement<{ count: number }>(`
  SELECT count(*)::int FROM beneficiaries WHERE tenant_id = $1 AND status = 'unverified' AND created_by <> $2 AND owned_by IS DISTINCT FROM $2`);

type Decisions = Pick<WaitingView, 'proposals' | 'ownProposals' | 'toVerify'>;

/** The proposals and beneficiaries that wait for a second person. */
export async function waitingDecisions(tx: Transaction, caller: Caller): Promise<Decisions> {
  const { tenantId, actor, scopes } = caller;
  const pending = (await pendingProposals(tx, tenantId)).filter(({ within }) =>
    reaches(caller, within),
  );
  const [view, [toVerify]] = await Promise.all([
    viewProposals(tx, tenantId, pending),
    scopes.includes('approve') ? tx.query(TO_VERIFY, [tenantId, actor.id]) : [],
  ]);
  const firstOf = (all: ProposalView[]): Decisions['proposals'] => ({
    count: all.length,
    first: all.slice(0, FIRST_FEW),
  });
  return {
    proposals: firstOf(
      pending.map(view).filter(({ awaiting }) => awaiting.some(({ id }) => id === actor.id)),
    ),
    ownProposals: firstOf(pending.filter((proposal) => isMakerOf(proposal, actor.id)).map(view)),
    toVerify: { count: toVerify?.count ?? 0 },
  };
}
