import type { KeyHolder, Made } from '../idempotency/failing-open.js';
import { statement } from '../platform/database/statement.js';
import { viewPlan } from './plan.view.js';
import type { StoredPlan } from './plans.service.js';

const PATH = '/api/plans';

const FIND = statement<StoredPlan & Pick<Made, 'bodyDigest' | 'expiresAt'>>(`
  SELECT id, status, hash, terms, created_at AS "createdAt", key_expires_at AS "expiresAt",
         replace(key_body_digest::text, '-', '') AS "bodyDigest"
  FROM plans WHERE key_digest = $1 AND key_expires_at > clock_timestamp()`);

const FREE = statement(`
  UPDATE plans SET key_digest = NULL, key_body_digest = NULL, key_expires_at = NULL
  WHERE key_digest = $1 AND (key_expires_at <= clock_timestamp() OR '${PATH}/' || id = $2)`);

export function locationOfPlan(id: string): string {
  return `${PATH}/${id}`;
}

/** A plan keeps the Idempotency-Key that made it, so one key makes one plan even while the key table is broken. */
export const PLAN_KEYS: KeyHolder = {
  path: PATH,

  async find(db, keyDigest) {
    const [plan] = await db.query(FIND, [keyDigest]);
    if (!plan) return undefined;
    const { id, bodyDigest, createdAt, expiresAt } = plan;
    return { location: locationOfPlan(id), view: viewPlan(plan), bodyDigest, createdAt, expiresAt };
  },

  freeIfExpired(tx, keyDigest, expiredLocation) {
    tx.send(FREE, [keyDigest, expiredLocation]);
  },
};
