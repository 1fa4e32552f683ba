import type { Actor, Author } from '../history/actor.js';
import { oldAndNew, recordHistory } from '../history/history-log.js';
import { newId } from '../platform/database/ids.js';
import { type Queryable, prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { holdCopies } from '../platform/hold/hold.js';
import { type PolicyRule, Tenant } from './tenant.entity.js';

/** No API key can loosen these. People can change the policy's `rules`, and only the operator the rest. */
export type TenantControls = Pick<Tenant, 'fourEyes' | 'maxLtv' | 'approvals' | 'rules'>;

const INSERT_IF_NEW = statement<{ id: string }>(`
  INSERT INTO tenants (id, name) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING RETURNING id`);

const CONTROLS = 'four_eyes AS "fourEyes", trim_scale(max_ltv) AS "maxLtv", approvals, rules';

const READ_CONTROLS = prepared<TenantControls>(`SELECT ${CONTROLS} FROM tenants WHERE id = $1`);

const LOCK_CONTROLS = statement<TenantControls>(`${READ_CONTROLS.text} FOR NO KEY UPDATE`);

const SET_CONTROLS = statement<TenantControls>(`
  UPDATE tenants SET four_eyes = coalesce($2, four_eyes), max_ltv = coalesce($3, max_ltv),
                     approvals = coalesce($4, approvals)
  WHERE id = $1 RETURNING ${CONTROLS}`);

const SET_RULES = statement('UPDATE tenants SET rules = $2 WHERE id = $1');

export async function ensureTenant(
  tx: Transaction,
  name: string,
  actor: Actor,
): Promise<{ tenantId: string; isNew: boolean }> {
  const inserted = await tx.query(INSERT_IF_NEW, [newId(), name]);
  const tenantId = await findTenantId(tx, name);
  if (!tenantId) throw new Error('A tenant has vanished');
  const isNew = inserted.length > 0;
  if (isNew) {
    holdCopies(tx);
    recordHistory(tx, { tenantId, actor }, { action: 'tenant.created', subject: name });
  }
  return { tenantId, isNew };
}

export async function findTenantId(db: Queryable, name: string): Promise<string | undefined> {
  const [tenant] = await db.find(Tenant, { where: { name } });
  return tenant?.id;
}

/** Never cached: a control that was just tightened applies to the next execution. */
export async function readControls(db: Queryable, tenantId: string): Promise<TenantControls> {
  const [controls] = await db.query(READ_CONTROLS, [tenantId]);
  if (!controls) throw new Error('A tenant has vanished');
  return controls;
}

/** The most that any plan can need. While it is 1 or more, some other changes need a second person too. */
export function mostApprovals({
  approvals,
  rules,
}: Pick<TenantControls, 'approvals' | 'rules'>): number {
  return Math.max(approvals, ...rules.map((rule) => rule.approvals ?? 0));
}

/** Nobody else changes them until the transaction ends. */
export async function lockControls(tx: Transaction, tenantId: string): Promise<TenantControls> {
  const [controls] = await tx.query(LOCK_CONTROLS, [tenantId]);
  if (!controls) throw new Error('A tenant has vanished');
  return controls;
}

export function setRules(tx: Transaction, tenantId: string, rules: PolicyRule[]): void {
  tx.send(SET_RULES, [tenantId, JSON.stringify(rules)]);
}

export async function setControls(
  tx: Transaction,
  author: Author & { tenantName: string },
  { fourEyes, maxLtv, approvals }: Partial<Omit<TenantControls, 'rules'>>,
): Promise<TenantControls> {
  const [[before], [after]] = await Promise.all([
    tx.query(LOCK_CONTROLS, [author.tenantId]),
    tx.query(SET_CONTROLS, [author.tenantId, fourEyes ?? null, maxLtv ?? null, approvals ?? null]),
  ]);
  if (!before || !after) throw new Error('A tenant has vanished');
  const detail = oldAndNew(before, after);
  if (detail)
    recordHistory(tx, author, { action: 'tenant.changed', subject: author.tenantName, detail });
  return after;
}
