import { hash as digest } from 'node:crypto';
import type { Caller } from '../identity/caller.js';
import { isRejection } from '../platform/database/database-errors.js';
import { newId, timeOfId } from '../platform/database/ids.js';
import { rowSet } from '../platform/database/row-set.js';
import { prepared } from '../platform/database/statement.js';
import { Refusal } from '../platform/errors/refusal.js';
import { canonicalJson } from '../platform/http/canonical-json.js';
import type { BatchWork } from '../platform/writes/batch-work.js';
import type { PlanTerms } from './dto/create-plan.dto.js';
import type { Plan } from './plan.entity.js';
import { type PlanView, viewPlan } from './plan.view.js';

export type NewPlan = Pick<Plan, 'id' | 'hash' | 'terms' | 'createdBy' | 'createdAt'>;

const NEW_PLANS = rowSet<NewPlan>(2, {
  id: ['uuid', ({ id }) => id],
  creator: ['text', ({ terms }) => terms.creator],
  reference: ['text', ({ terms }) => terms.reference],
  hash: ['text', ({ hash }) => hash],
  terms: ['json', ({ terms }) => JSON.stringify(terms)],
  created_by: ['uuid', ({ createdBy }) => createdBy],
  created_at: ['timestamptz', ({ createdAt }) => createdAt.toISOString()],
});

const INSERT = prepared(`
  INSERT INTO plans (tenant_id, status, holds_reference,
                     id, creator, reference, hash, terms, created_by, created_at)
  SELECT $1, 'draft', p.reference IS NOT NULL, p.* FROM ${NEW_PLANS.sql} AS p`);

// The empty update returns the holder even if it committed after this statement began.
const INSERT_UNLESS_HELD = prepared(`
  WITH holder AS (${INSERT.text}
    ON CONFLICT (tenant_id, reference) WHERE holds_reference DO UPDATE SET holds_reference = true
    RETURNING id)
  SELECT refuse_duplicate_reference(id) FROM holder WHERE id <> ALL ($2)`);
const REFERENCE_HELD = 'PL001';

export function newPlan({ actor }: Caller, terms: PlanTerms): NewPlan {
  const id = newId();
  const hash = `0x${digest('sha256', canonicalJson(terms))}`;
  return { id, hash, terms, createdBy: actor.id, createdAt: timeOfId(id) };
}

/** It reads nothing, so it takes one round trip. A reference that is held fails the whole batch. */
export const CREATE_PLANS: BatchWork<NewPlan, PlanView> = {
  run(tx, plans, tenantId) {
    const values = [tenantId, ...NEW_PLANS.values(plans)];
    if (plans.every(({ terms }) => terms.reference === undefined)) tx.send(INSERT, values);
    else tx.send(INSERT_UNLESS_HELD, values, explainInsert);
    return plans.map(({ id, hash, terms, createdAt }) =>
      viewPlan({ id, hash, terms, createdAt, status: 'draft' }),
    );
  },
};

function explainInsert(error: Error): Error {
  if (!isRejection(error) || error.code !== REFERENCE_HELD) return error;
  const detail = 'Another plan already has this reference.';
  return new Refusal('duplicate_reference', detail, { planId: error.detail });
}
