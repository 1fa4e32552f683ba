import { Column, Entity, ForeignKey, Index } from 'typeorm';
import { Actor } from '../../history/actor.js';
import { Tenant } from '../../identity/tenant.entity.js';
import { primaryKey } from '../../platform/database/columns.js';

export const PROPOSAL_ACTIONS = [
  'payment.resolve',
  'rule.create',
  'policy.set',
  'person.add',
  'person.change',
  'bank_account.change',
  'expected.create',
  'period.reopen',
] as const;
export type ProposalAction = (typeof PROPOSAL_ACTIONS)[number];

export const PROPOSAL_STATUSES = ['pending', 'approved', 'rejected'] as const;

export interface ProposalApproval {
  actor: Actor;
  /** It counts only while the person has this term as an approver. */
  approverTerm: string;
  approvedAt: string;
}

const KeyColumn = primaryKey('proposals_pkey');

/** A request that waits for a second person. */
@Entity('proposals')
@Index('proposals_by_status', ['tenantId', 'status', 'id'])
export class Proposal {
  @KeyColumn('uuid') @ForeignKey(() => Tenant, { name: 'proposals_tenant' }) tenantId!: string;
  @KeyColumn('uuid') id!: string;
  @Column('text') action!: ProposalAction;
  @Column('text') subject!: string;
  /** The ledger account or bank account that it is about. Null if it concerns the whole tenant. */
  @Column('text', { nullable: true }) within!: string | null;
  @Column('text') subjectVersion!: string;
  @Column('json') detail!: object;
  @Column('json') request!: object;
  @Column('text') status!: (typeof PROPOSAL_STATUSES)[number];
  /** Once it is decided, only those that counted then. */
  @Column('json') approvals!: ProposalApproval[];
  @Column('json', { nullable: true }) result!: object | null;
  @Column('text', { nullable: true }) reason!: string | null;
  @Column('uuid') createdBy!: string;
  @Column('uuid', { nullable: true }) ownedBy!: string | null;
  @Column('timestamptz') createdAt!: Date;
}
