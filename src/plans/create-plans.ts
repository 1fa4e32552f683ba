import { hash as digest } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { madeBy } from '../history/actor.js';
import type { KeyStamp } from '../idempotency/failing-open.js';
import { KeyTaken } from '../idempotency/key-store.js';
import type { Caller } from '../identity/caller.js';
import { isRejection } from '../platform/database/database-errors.js';
import { Hook } from '../platform/database/hook.js';
import { newId, timeOfId } from '../platform/database/ids.js';
import { rowSet } from '../platform/database/row-set.js';
import { prepared } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';
import { canonicalJson } from '../platform/http/canonical-json.js';
import type { BatchWork } from '../platform/writes/batch-work.js';
import { storeDraftSteps } from './draft-steps.js';
import type { PlanTerms } from './dto/create-plan.dto.js';
import { markPayrolls, requireOwnMoney } from './plan-rights.js';
import { ONE_PLAN_PER_KEY, type Plan } from './plan.entity.js';
import { type PlanView, viewPlan } from './plan.view.js';

export type NewPlan = Pick<
  Plan,
  'id' | 'hash' | 'terms' | 'createdBy' | 'ownedBy' | 'createdAt'
> & {
  key: KeyStamp | undefined;
};

const NEW_PLANS = rowSet<NewPlan>(2, {
  id: ['uuid', ({ id }) => id],
  account: ['text', ({ terms }) => terms.account],
  creator: ['text', ({ terms }) => terms.creator],
  reference: ['text', ({ terms }) => terms.reference],
  hash: ['text', ({ hash }) => hash],
  terms: ['json', ({ terms }) => JSON.stringify(terms)],
  created_by: ['uuid', ({ createdBy }) => createdBy],
  owned_by: ['uuid', ({ ownedBy }) => ownedBy],
  created_at: ['timestamptz', ({ createdAt }) => createdAt.toISOString()],
  key_digest: ['uuid', ({ key }) => key?.keyDigest],
  key_body_digest: ['uuid', ({ key }) => key?.bodyDigest],
  key_lifetime: ['numeric', ({ key }) => key?.lifetimeSeconds.toString()],
});

const INSERT = prepared(`
  INSERT INTO plans (tenant_id, status, holds_reference, id, account, creator, reference, hash, terms,
                     created_by, owned_by, created_at, key_digest, key_body_digest, key_expires_at)
  SELECT $1, 'draft', reference IS NOT NULL, id, account, creator, reference, hash, terms, created_by, owned_by, created_at,
         key_digest, key_body_digest, clock_timestamp() + make_interval(secs => key_lifetime)
  FROM ${NEW_PLANS.sql} AS p`);

// The empty update returns the holder even if it committed after this statement began.
const INSERT_UNLESS_HELD = prepared(`
  WITH holder AS (${INSERT.text}
    ON CONFLICT (tenant_id, reference) WHERE holds_reference DO UPDATE SET holds_reference = true
    RETURNING id)
  SELECT refuse_duplicate_reference(id) FROM holder WHERE id <> ALL ($2)`);
const REFERENCE_HELD = 'PL001';

export function newPlan(caller: Caller, terms: PlanTerms, key: KeyStamp | undefined): NewPlan {
  requireOwnMoney(caller, terms);
  const id = newId();
  const hash = `0x${digest('sha256', canonicalJson(terms))}`;
  return { id, hash, terms, ...madeBy(caller), createdAt: timeOfId(id), key };
}

/** A reference or key that is held fails the whole batch. */
@Injectable()
export class PlanCreator implements BatchWork<NewPlan, PlanView> {
  readonly created = new Hook<[tenantId: string, plans: NewPlan[]]>();

  async run(tx: Transaction, plans: NewPlan[], tenantId: string): Promise<PlanView[]> {
    insertPlans(tx, tenantId, plans);
    await this.created.run(tx, tenantId, plans);
    return plans.map(({ id, hash, terms, createdAt }) =>
      viewPlan({ id, hash, terms, createdAt, status: 'draft' }),
    );
  }
}

function insertPlans(tx: Transaction, tenantId: string, plans: NewPlan[]): void {
  const values = [tenantId, ...NEW_PLANS.values(plans)];
  const hasReference = plans.some(({ terms }) => terms.reference !== undefined);
  tx.send(hasReference ? INSERT_UNLESS_HELD : INSERT, values, explainInsert);
  storeDraftSteps(tx, tenantId, plans);
  markPayrolls(tx, plans);
}

function explainInsert(error: Error): Error {
  if (!isRejection(error)) return error;
  if (error.constraint === ONE_PLAN_PER_KEY) return new KeyTaken();
  if (error.code !== REFERENCE_HELD) return error;
  const detail = 'Another plan already has this reference.';
  return new Refusal('duplicate_reference', detail, { planId: error.detail });
}
