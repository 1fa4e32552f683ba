import { type Actor, SYSTEM_ACTOR } from '../history/actor.js';
import { recordHistory } from '../history/history-log.js';
import { newId } from '../platform/database/ids.js';
import { type Queryable, prepared, statement } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import type { Scope } from '../platform/http/access.js';
import { KEY_ACTOR } from './actors.js';
import { ApiKey } from './api-key.entity.js';
import type { Caller } from './caller.js';
import type { Member } from './people/members.js';
import { hashToken, newToken } from './tokens.js';

export type ListedKey = Omit<ApiKey, 'keyHash' | 'tenantId' | 'ownerId'> & {
  tenantName: string;
  owner: string | null;
};

const FIND_CALLER = prepared<Caller>(`
  SELECT ${KEY_ACTOR} AS actor, k.key_hash AS "credentialHash",
         t.id AS "tenantId", t.name AS "tenantName", k.scopes, k.owner_id AS "ownerId",
         NULL AS accounts, NULL AS "bankAccountIds", NULL AS "payrollsOf"
  FROM api_keys k JOIN tenants t ON t.id = k.tenant_id
  WHERE k.key_hash = $1 AND k.revoked_at IS NULL`);

const INSERT = statement(`
  INSERT INTO api_keys (id, tenant_id, key_hash, last_characters, scopes, owner_id) VALUES ($1, $2, $3, $4, $5, $6)`);

const LIST_KEYS = statement<ListedKey>(`
  SELECT k.id, t.name AS "tenantName", k.last_characters AS "lastCharacters", k.scopes,
         k.created_at AS "createdAt", k.revoked_at AS "revokedAt", (SELECT email FROM people WHERE id = k.owner_id) AS owner
  FROM api_keys k JOIN tenants t ON t.id = k.tenant_id
  WHERE $1::text IS NULL OR t.name = $1 ORDER BY k.id`);

const REVOKE = statement<{ id: string }>(
  'UPDATE api_keys SET revoked_at = now() WHERE id = $1 AND revoked_at IS NULL RETURNING id',
);

/** Returns the key itself, which is stored nowhere. */
export async function createApiKey(
  tx: Transaction,
  tenantId: string,
  scopes: readonly Scope[],
  actor: Actor = SYSTEM_ACTOR,
  owner?: Pick<Member, 'id' | 'email'>,
): Promise<string> {
  const key = `cc_${newToken()}`;
  const id = newId();
  recordHistory(
    tx,
    { tenantId, actor },
    { action: 'key.created', subject: id, detail: { scopes, owner: owner?.email } },
  );
  await tx.query(INSERT, [id, tenantId, hashToken(key), key.slice(-4), scopes, owner?.id ?? null]);
  return key;
}

export async function findCaller(db: Queryable, keyHash: string): Promise<Caller | undefined> {
  const [caller] = await db.query(FIND_CALLER, [keyHash]);
  return caller;
}

export function listApiKeys(db: Queryable, tenantName?: string): Promise<ListedKey[]> {
  return db.query(LIST_KEYS, [tenantName ?? null]);
}

/** False if there is no such key. */
export async function revokeApiKey(tx: Transaction, id: string, actor: Actor): Promise<boolean> {
  const [key] = await tx.find(ApiKey, { where: { id } });
  if (key && (await tx.query(REVOKE, [id])).length > 0) {
    recordHistory(tx, { tenantId: key.tenantId, actor }, { action: 'key.revoked', subject: id });
  }
  return key !== undefined;
}
