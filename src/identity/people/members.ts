import type { Actor } from '../../history/actor.js';
import { type Queryable, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { lowerCased, matching, tidyText } from '../../platform/validation/rules.js';
import { OWN_BANK_ACCOUNTS } from '../../rights/rights-in-sql.js';
import type { Rights } from '../../rights/rights.js';
import type { Person } from './person.entity.js';
import { seesPayrolls } from './roles.js';

/** A person who has not been removed. */
export type Member = Omit<Person, 'removedAt'> &
  Pick<Rights, 'bankAccountIds'> & { tenantName: string; actor: Actor };

/** SQL for the actor that a row `p` of `people` is. */
export const PERSON_ACTOR = `json_build_object('type', 'person', 'id', p.id, 'name', p.email)`;

/** SQL for all members, to which more conditions can be added. */
export const MEMBERS = `
  SELECT p.id, p.tenant_id AS "tenantId", t.name AS "tenantName", p.email, p.roles, p.groups, p.accounts,
         ${OWN_BANK_ACCOUNTS} AS "bankAccountIds",
         p.approver_term AS "approverTerm", p.created_at AS "createdAt", ${PERSON_ACTOR} AS actor
  FROM people p JOIN tenants t ON t.id = p.tenant_id WHERE p.removed_at IS NULL`;

const BY_IDS = statement<Member>(`${MEMBERS} AND p.id = ANY ($1)`);
const HOLD = statement<Member>(`${MEMBERS} AND (p.id = $1 OR p.email = $2) FOR SHARE OF p`);
const LOCK = statement<Member>(`${MEMBERS} AND p.email = $1 FOR NO KEY UPDATE OF p`);

const APPROVERS = statement<Member>(
  `${MEMBERS} AND p.tenant_id = $1 AND p.approver_term IS NOT NULL ORDER BY p.email`,
);
const HOLD_APPROVERS = statement<Member>(`${APPROVERS.text} FOR SHARE OF p`);

export const groupName = matching(
  /^[\p{L}\d][\p{L}\d_.-]{0,63}$/u,
  'a name of 1 to 64 letters, digits, ".", "_" or "-"',
  (text) => lowerCased(tidyText(text)),
);

export function rightsOf({ id, tenantId, roles, accounts, bankAccountIds }: Member): Rights {
  return { tenantId, accounts, bankAccountIds, payrollsOf: seesPayrolls(roles) ? null : id };
}

/** Those of them who have not been removed. */
export function membersWithIds(db: Queryable, ids: string[]): Promise<Member[]> {
  return db.query(BY_IDS, [ids]);
}

export function approversOf(db: Queryable, tenantId: string): Promise<Member[]> {
  return db.query(APPROVERS, [tenantId]);
}

/** The same, and they keep their roles and groups until the transaction ends. */
export function holdApprovers(tx: Transaction, tenantId: string): Promise<Member[]> {
  return tx.query(HOLD_APPROVERS, [tenantId]);
}

/** Until the transaction ends, the person keeps their roles and is not removed. */
export async function holdMember(
  tx: Transaction,
  { id, email }: { id?: string; email?: string },
): Promise<Member | undefined> {
  const [member] = await tx.query(HOLD, [id ?? null, email ?? null]);
  return member;
}

/** For changing the person. It waits for what they are doing, and for executions on their approval. */
export async function lockMember(tx: Transaction, email: string): Promise<Member | undefined> {
  const [member] = await tx.query(LOCK, [email]);
  return member;
}
