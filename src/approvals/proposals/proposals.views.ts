import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Actor } from '../../history/actor.js';
import { findActors } from '../../identity/actors.js';
import { approversOf } from '../../identity/people/members.js';
import { readControls } from '../../identity/tenants.js';
import type { Queryable } from '../../platform/database/statement.js';
import { NULLABLE_TEXT, TIME } from '../../platform/http/operation.js';
import { ProgressView, nothingMissing } from '../policy/progress.js';
import { approvalsThatCount, progressOfProposal } from './proposal-progress.js';
import {
  PROPOSAL_ACTIONS,
  PROPOSAL_STATUSES,
  Proposal,
  type ProposalAction,
} from './proposal.entity.js';

export class ProposedView {
  @ApiProperty() proposalId!: string;
  @ApiProperty({ type: String, enum: ['pending'] }) status!: 'pending';
}

export class ApprovalView {
  @ApiProperty({ type: Actor }) actor!: Actor;
  @ApiProperty(TIME) approvedAt!: Date;
}

export class ProposalView extends ProgressView {
  @ApiProperty() proposalId!: string;
  @ApiProperty({ type: String, enum: PROPOSAL_ACTIONS }) action!: ProposalAction;
  @ApiProperty({ description: 'What it is about, as the history names that.' }) subject!: string;
  @ApiProperty({
    type: 'object',
    additionalProperties: true,
    description: 'What is asked for, and how things stood then.',
  })
  detail!: object;
  @ApiProperty({ type: Actor }) proposedBy!: Actor;
  @ApiPropertyOptional({ type: Actor, description: 'The owner of the API key that proposed it.' })
  ownedBy?: Actor;
  @ApiProperty({
    type: [ApprovalView],
    description: 'Those that count, by others than the proposer.',
  })
  approvals!: ApprovalView[];
  @ApiProperty({ type: String, enum: PROPOSAL_STATUSES }) status!: Proposal['status'];
  @ApiPropertyOptional({
    type: 'object',
    additionalProperties: true,
    description: "Once it is approved, the request's own answer.",
  })
  result?: object;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'Why it was rejected.' }) reason!: string | null;
  @ApiProperty(TIME) createdAt!: Date;
}

export async function viewProposal(db: Queryable, proposal: Proposal): Promise<ProposalView> {
  return (await viewProposals(db, proposal.tenantId, [proposal]))(proposal);
}

/** Reads what the views of these proposals need. */
export async function viewProposals(
  db: Queryable,
  tenantId: string,
  proposals: Proposal[],
): Promise<(proposal: Proposal) => ProposalView> {
  const [controls, approvers, actorOf] = await Promise.all([
    readControls(db, tenantId),
    approversOf(db, tenantId),
    findActors(
      db,
      proposals.flatMap(({ createdBy, ownedBy }) => [createdBy, ownedBy ?? createdBy]),
    ),
  ]);
  return (proposal) => {
    const { id, action, subject, detail, status, result, reason, createdBy, ownedBy, createdAt } =
      proposal;
    const isPending = status === 'pending';
    const approvals = isPending ? approvalsThatCount(proposal, approvers) : proposal.approvals;
    return {
      proposalId: id,
      action,
      subject,
      detail,
      proposedBy: actorOf(createdBy),
      ownedBy: ownedBy === null ? undefined : actorOf(ownedBy),
      approvals: approvals.map(({ actor, approvedAt }) => ({
        actor,
        approvedAt: new Date(approvedAt),
      })),
      status,
      result: result ?? undefined,
      reason,
      createdAt,
      ...(isPending
        ? progressOfProposal(proposal, controls, approvers)
        : nothingMissing(approvals.length)),
    };
  };
}
