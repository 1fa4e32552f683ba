import { Inject, Injectable } from '@nestjs/common';
import { ApprovalQueue } from '../approvals/approving/approval-queue.js';
import { totalsOfFlows } from '../approvals/plan-facts.js';
import { pendingProposals } from '../approvals/proposals/proposal-store.js';
import { viewProposals } from '../approvals/proposals/proposals.views.js';
import { failingConnections } from '../banking/channels/connections/connection-status.js';
import { Database } from '../platform/database/database.js';
import { lockByName } from '../platform/database/named-lock.js';
import { statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { LOGGER, type Logger } from '../platform/observability/logger.js';
import { LASTING, type NewNotice, queueNotices } from './notice-queue.js';
import { Notice } from './notice.entity.js';

// A change may commit after a later one, and a lapse leaves no mark, so every tenant is looked at this often anyway.
const LOOK_AGAIN_MS = 20_000;
// A connection that fails once often works at the next try.
const OUTAGE_SECONDS = 30;

const MARKS = statement<{ tenantId: string; mark: string }>(`
  SELECT t.id AS "tenantId", concat((SELECT max(at) FROM history WHERE tenant_id = t.id),
                                    (SELECT id FROM plans WHERE tenant_id = t.id ORDER BY id DESC LIMIT 1)) AS mark
  FROM tenants t WHERE EXISTS (SELECT FROM people WHERE tenant_id = t.id)`);
const TOLD = statement<Pick<Notice, 'id' | 'personId' | 'kind' | 'subject'>>(`
  SELECT n.id, person_id AS "personId", kind, subject FROM people p JOIN notices n ON n.person_id = p.id
  WHERE p.tenant_id = $1 AND kind = ANY ($2) AND subject IS NOT NULL`);
const END = statement(`
  WITH unsent AS (DELETE FROM notices WHERE id = ANY ($1) AND sent_at IS NULL)
  UPDATE notices SET subject = NULL WHERE id = ANY ($1) AND sent_at IS NOT NULL`);
const ADMINS = statement<{ id: string }>(
  "SELECT id FROM people WHERE tenant_id = $1 AND 'admin' = ANY (roles) AND accounts IS NULL AND removed_at IS NULL",
);

/**
 * Works out from what is stored who has yet to hear of something that waits for them. So no such notice is lost
 * or sent for what rolled back, an approval that lapses is asked for again, and creating a plan pays nothing for mail.
 */
@Injectable()
export class WaitingNotices {
  private readonly looked = new Map<string, { mark: string; at: number }>();

  constructor(
    private readonly database: Database,
    private readonly queue: ApprovalQueue,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  async find(): Promise<void> {
    const [tenants, failing] = await Promise.all([
      this.database.query(MARKS),
      failingConnections(this.database),
    ]);
    for (const { tenantId, mark: changes } of tenants) {
      const connections = failing
        .filter((one) => one.tenantId === tenantId)
        .map(({ name }) => name);
      const [mark, last, at] = [
        changes + connections.join(),
        this.looked.get(tenantId),
        performance.now(),
      ];
      if (last?.mark === mark && at - last.at < LOOK_AGAIN_MS) continue;
      try {
        await this.database
          .for(tenantId)
          .transaction((tx) => this.update(tx, tenantId, connections));
        this.looked.set(tenantId, { mark, at });
      } catch (err) {
        // One tenant's trouble must not hold up everybody's mail.
        this.logger.warn({ err, tenantId }, "A tenant's notices will be looked for again");
      }
    }
  }

  private async update(tx: Transaction, tenantId: string, connections: string[]): Promise<void> {
    lockByName(tx, `notices of ${tenantId}`);
    const [told, admins] = await Promise.all([
      tx.query(TOLD, [tenantId, LASTING]),
      tx.query(ADMINS, [tenantId]),
    ]);
    const ofApprovals = [
      ...(await this.ofPlans(tx, tenantId)),
      ...(await ofProposals(tx, tenantId)),
    ];
    const ofConnections = connections.flatMap((subject) =>
      admins.map(({ id }): NewNotice => ({ personId: id, kind: 'connection_failing', subject })),
    );

    const keyOf = ({ personId, kind, subject }: NewNotice): string =>
      `${personId} ${kind} ${subject}`;
    const [known, waiting] = [
      new Set(told.map(keyOf)),
      new Set([...ofApprovals, ...ofConnections].map(keyOf)),
    ];
    const isNew = (notice: NewNotice): boolean => !known.has(keyOf(notice));
    queueNotices(tx, ofApprovals.filter(isNew));
    queueNotices(tx, ofConnections.filter(isNew), OUTAGE_SECONDS);
    const ended = told.filter((notice) => !waiting.has(keyOf(notice)));
    if (ended.length > 0) tx.send(END, [ended.map(({ id }) => id)]);
  }

  private async ofPlans(tx: Transaction, tenantId: string): Promise<NewNotice[]> {
    return (await this.queue.read(tx, tenantId)).flatMap(
      ({ id: subject, account: within, flows, awaiting }) => {
        const totals = totalsOfFlows(flows);
        return awaiting.map(({ id }): NewNotice => ({
          personId: id,
          kind: 'plan_waits',
          subject,
          within,
          totals,
        }));
      },
    );
  }
}

async function ofProposals(tx: Transaction, tenantId: string): Promise<NewNotice[]> {
  const pending = await pendingProposals(tx, tenantId);
  if (pending.length === 0) return [];
  const view = await viewProposals(tx, tenantId, pending);
  return pending.flatMap((proposal) => {
    const { id: subject, within } = proposal;
    const { asset, amount } = proposal.detail as { asset?: string; amount?: string };
    const totals = asset && amount ? { [asset]: amount } : {};
    return view(proposal).awaiting.map(({ id }): NewNotice => ({
      personId: id,
      kind: 'proposal_waits',
      subject,
      within,
      totals,
    }));
  });
}
