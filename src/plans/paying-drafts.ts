import { type Queryable, statement } from '../platform/database/statement.js';

export interface PayingDraft {
  id: string;
  tenant: string;
  reference: string | null;
  payments: number;
  createdAt: Date;
}

const PAYING_DRAFTS = statement<PayingDraft>(`
  SELECT p.id, t.name AS tenant, reference, payments, p.created_at AS "createdAt"
  FROM plans p JOIN tenants t ON t.id = p.tenant_id, LATERAL (
    SELECT count(*)::int AS payments FROM json_array_elements(terms -> 'steps') AS step
    WHERE step ->> 'type' = 'pay') AS steps
  WHERE status = 'draft' AND payments > 0 ORDER BY t.name, p.id`);

/** Of every tenant. */
export function payingDrafts(db: Queryable): Promise<PayingDraft[]> {
  return db.query(PAYING_DRAFTS);
}
