import { HttpStatus, Injectable } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { EventLog } from '../../events/event-log.js';
import { type Author, isMakerOf, madeBy } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { requireKeyRecord } from '../../idempotency/failing-open.js';
import { findActors } from '../../identity/actors.js';
import type { Caller } from '../../identity/caller.js';
import { holdApprovers, holdMember } from '../../identity/people/members.js';
import { mostApprovals, readControls } from '../../identity/tenants.js';
import { newId } from '../../platform/database/ids.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal } from '../../platform/errors/refusal.js';
import { approvalsThatCount, progressOfProposal } from './proposal-progress.js';
import {
  findProposal,
  historyOfProposal,
  insertProposal,
  lockPendingProposal,
  saveProposal,
} from './proposal-store.js';
import { Proposal, type ProposalAction } from './proposal.entity.js';
import { ProposedView, viewProposal } from './proposals.views.js';

/** What a request is about, as it stands. */
export interface ProposalSubject {
  subject: string;
  /** The ledger account or bank account that it is about, unless it concerns the whole tenant. */
  within?: string;
  /** A proposal is not carried out if this has changed since it was made. */
  version: string;
  /** All that an approver needs to judge the request. */
  detail: object;
}

/** A kind of request that may need a second person. A route opts in by registering one, and submitting its requests. */
export interface Proposable<Request extends object, Result extends object> {
  action: ProposalAction;
  /** It takes the locks that `perform` takes, so that what it read still holds then. */
  lock(
    tx: Transaction,
    tenantId: string,
    request: Request,
  ): Promise<ProposalSubject & { isHarmless?: boolean }>;
  /** The request is as JSON has kept it. */
  perform(tx: Transaction, author: Author, request: Request): Promise<Result>;
}

export type Submit<Request, Result> = (
  tx: Transaction,
  caller: Caller,
  reply: FastifyReply,
  request: Request,
) => Promise<Result | ProposedView>;

/** Holds a request back until somebody else has approved it, and then runs the very code that it would have run. */
@Injectable()
export class Proposals {
  private readonly kinds = new Map<ProposalAction, Proposable<object, object>>();

  constructor(private readonly events: EventLog) {}

  register<Request extends object, Result extends object>(
    kind: Proposable<Request, Result>,
  ): Submit<Request, Result> {
    this.kinds.set(kind.action, kind);
    return async (tx, caller, reply, request) => {
      const { tenantId, actor, ownerId } = caller;
      if (mostApprovals(await readControls(tx, tenantId)) === 0)
        return kind.perform(tx, caller, request);
      // Removing the proposer waits for this, and then finds the proposal to reject.
      const person = await holdMember(tx, { id: ownerId ?? actor.id });
      if (!person && actor.type === 'person')
        throw new Refusal('forbidden', 'You have been removed.');
      const {
        isHarmless,
        subject,
        within = null,
        version,
        detail,
      } = await kind.lock(tx, tenantId, request);
      if (isHarmless) return kind.perform(tx, caller, request);

      await tx.rehearse(() => kind.perform(tx, caller, request));
      requireKeyRecord(reply);
      const proposal = {
        tenantId,
        id: newId(),
        action: kind.action,
        subject,
        within,
        subjectVersion: version,
        detail,
        request,
        ...madeBy(caller),
      };
      insertProposal(tx, proposal);
      recordHistory(tx, caller, historyOfProposal(proposal, 'created', { detail }));
      const data = await viewProposal(tx, await findProposal(tx, tenantId, proposal.id));
      this.events.record(tx, tenantId, [{ type: 'proposal.created', data }]);
      reply.status(HttpStatus.ACCEPTED).header('location', `/api/proposals/${proposal.id}`);
      return { proposalId: proposal.id, status: 'pending' };
    };
  }

  /** The last approval that is needed does the thing. If that is refused, the approval is not kept either. */
  async approve(tx: Transaction, author: Author, id: string): Promise<Proposal> {
    const { tenantId, actor } = author;
    const approvers = await holdApprovers(tx, tenantId);
    const proposal = await lockPendingProposal(tx, tenantId, id);
    const approverTerm = approvers.find((person) => person.id === actor.id)?.approverTerm;
    if (!approverTerm) throw new Refusal('forbidden', 'You are no longer an approver.');
    if (isMakerOf(proposal, actor.id))
      throw new Refusal('four_eyes_required', 'Whoever proposed a change may not approve it.');
    const kind = this.kinds.get(proposal.action) as Proposable<object, object>;
    if ((await kind.lock(tx, tenantId, proposal.request)).version !== proposal.subjectVersion)
      throw new Refusal(
        'changed_meanwhile',
        'What the proposal is about has changed since it was made. Reject it, and have it proposed again if it is still wanted.',
      );

    proposal.approvals = approvalsThatCount(proposal, approvers);
    const isNew = !proposal.approvals.some((approval) => approval.approverTerm === approverTerm);
    if (isNew)
      proposal.approvals.push({ actor, approverTerm, approvedAt: new Date().toISOString() });
    const { missing } = progressOfProposal(proposal, await readControls(tx, tenantId), approvers);
    if (missing === 0) proposal.status = 'approved';
    if (isNew || missing === 0)
      recordHistory(tx, author, historyOfProposal(proposal, 'approved', { missing }));
    if (missing === 0) {
      const proposer = (await findActors(tx, [proposal.createdBy]))(proposal.createdBy);
      proposal.result = await kind.perform(
        tx,
        { tenantId, actor: proposer, ownerId: proposal.ownedBy, proposalId: id },
        proposal.request,
      );
    }
    saveProposal(tx, proposal);
    return proposal;
  }

  async reject(tx: Transaction, caller: Caller, id: string, reason: string): Promise<Proposal> {
    const { tenantId, actor, ownerId, scopes } = caller;
    if (
      !scopes.includes('approve') &&
      !isMakerOf(await findProposal(tx, tenantId, id), actor.id, ownerId)
    )
      throw new Refusal(
        'forbidden',
        'Only an approver, or whoever proposed a change, may reject it.',
      );
    const rejected: Proposal = {
      ...(await lockPendingProposal(tx, tenantId, id)),
      status: 'rejected',
      reason,
    };
    saveProposal(tx, rejected);
    recordHistory(tx, caller, historyOfProposal(rejected, 'rejected', { reason }));
    return rejected;
  }
}

/** Says in OpenAPI that the route may answer with a proposal. */
export function MayBeProposed(): MethodDecorator {
  return ApiResponse({
    status: HttpStatus.ACCEPTED,
    description: 'It waits for a second person, and has changed nothing yet',
    type: ProposedView,
  });
}
