import type { Author } from '../../history/actor.js';
import { type Change, recordHistory } from '../../history/history-log.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { Refusal, notFound } from '../../platform/errors/refusal.js';
import { Proposal } from './proposal.entity.js';

const INSERT = statement(`
  INSERT INTO proposals (status, approvals, created_at, tenant_id, id, action, subject, within, subject_version, detail, request, created_by, owned_by)
  SELECT 'pending', '[]', now(), * FROM json_to_record($1) AS p ("tenantId" uuid, id uuid, action text, subject text, within text,
    "subjectVersion" text, detail json, request json, "createdBy" uuid, "ownedBy" uuid)`);

const UPDATE = statement(
  'UPDATE proposals SET status = $3, approvals = $4, result = $5, reason = $6 WHERE tenant_id = $1 AND id = $2',
);

const REJECT_ALL_OF = statement<Pick<Proposal, 'id' | 'action' | 'subject'>>(`
  UPDATE proposals SET status = 'rejected', reason = $3
  WHERE tenant_id = $1 AND status = 'pending' AND $2 IN (created_by, owned_by) RETURNING id, action, subject`);

export function insertProposal(
  tx: Transaction,
  proposal: Omit<Proposal, 'status' | 'approvals' | 'result' | 'reason' | 'createdAt'>,
): void {
  tx.send(INSERT, [JSON.stringify(proposal)]);
}

export function saveProposal(
  tx: Transaction,
  { tenantId, id, status, approvals, result, reason }: Proposal,
): void {
  tx.send(UPDATE, [
    tenantId,
    id,
    status,
    JSON.stringify(approvals),
    result && JSON.stringify(result),
    reason,
  ]);
}

export async function findProposal(db: Queryable, tenantId: string, id: string): Promise<Proposal> {
  const [proposal] = await db.find(Proposal, { where: { tenantId, id } });
  if (!proposal) throw notFound('proposal');
  return proposal;
}

/** Oldest first. */
export function pendingProposals(db: Queryable, tenantId: string): Promise<Proposal[]> {
  return db.find(Proposal, { where: { tenantId, status: 'pending' }, order: { id: 'ASC' } });
}

/** People who decide at the same moment take turns here, so the second finds it decided. Hold any people first. */
export async function lockPendingProposal(
  tx: Transaction,
  tenantId: string,
  id: string,
): Promise<Proposal> {
  const [proposal] = await tx.find(Proposal, {
    where: { tenantId, id },
    lock: { mode: 'pessimistic_write' },
  });
  if (!proposal) throw notFound('proposal');
  if (proposal.status !== 'pending')
    throw new Refusal('proposal_decided', `The proposal has been ${proposal.status} already.`);
  return proposal;
}

export function historyOfProposal(
  { id, action, subject }: Pick<Proposal, 'id' | 'action' | 'subject'>,
  verb: 'created' | 'approved' | 'rejected',
  more: object,
): Change {
  return { action: `proposal.${verb}`, subject: id, detail: { action, subject, ...more } };
}

/** For a person who is being removed, and the keys that they own. */
export async function rejectProposalsOf(
  tx: Transaction,
  author: Author,
  personId: string,
): Promise<void> {
  const reason = 'The person who proposed it was removed.';
  const rejected = await tx.query(REJECT_ALL_OF, [author.tenantId, personId, reason]);
  recordHistory(
    tx,
    author,
    rejected.map((proposal) => historyOfProposal(proposal, 'rejected', { reason })),
  );
}
