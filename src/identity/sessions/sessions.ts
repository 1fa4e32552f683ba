import { recordHistory } from '../../history/history-log.js';
import { type Queryable, prepared, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import type { Caller } from '../caller.js';
import { MEMBERS, type Member, rightsOf } from '../people/members.js';
import { scopesOf } from '../people/roles.js';
import { hashToken, newToken } from '../tokens.js';

export const SESSION_SECONDS = 12 * 3600;

export interface OpenedSession {
  /** For the cookie. It is stored nowhere. */
  token: string;
  caller: Caller;
}

const INSERT = statement(
  'INSERT INTO sessions (token_hash, person_id, expires_at) VALUES ($1, $2, $3)',
);

const FIND = prepared<Member>(`
  ${MEMBERS} AND p.id = (SELECT person_id FROM sessions WHERE token_hash = $1 AND expires_at > $2)`);

const END = statement<object>('DELETE FROM sessions WHERE token_hash = $1 RETURNING person_id');
const END_ALL = statement('DELETE FROM sessions WHERE person_id = $1');
const PURGE = statement(`${END_ALL.text} AND expires_at <= $2`);

/** The caller holds the person, so that a removal cannot miss the new session. */
export function openSession(
  tx: Transaction,
  person: Member,
  method: 'link' | 'oidc',
): OpenedSession {
  const [token, now] = [newToken(), new Date()];
  const caller = asCaller(person, hashToken(token));
  tx.send(PURGE, [person.id, now]);
  tx.send(INSERT, [
    caller.credentialHash,
    person.id,
    new Date(now.getTime() + SESSION_SECONDS * 1000),
  ]);
  recordHistory(tx, person, { action: 'person.signed_in', subject: person.id, detail: { method } });
  return { token, caller };
}

/** Never cached, so signing out, removal and new roles hold on every instance at once. */
export async function findSessionCaller(
  db: Queryable,
  tokenHash: string,
): Promise<Caller | undefined> {
  const [person] = await db.query(FIND, [tokenHash, new Date()]);
  return person && asCaller(person, tokenHash);
}

export async function endSession(tx: Transaction, token: string): Promise<void> {
  const tokenHash = hashToken(token);
  const [caller, ended] = await Promise.all([
    findSessionCaller(tx, tokenHash),
    tx.query(END, [tokenHash]),
  ]);
  if (caller && ended.length > 0) {
    recordHistory(tx, caller, { action: 'person.signed_out', subject: caller.actor.id });
  }
}

export function endSessionsOf(tx: Transaction, personId: string): void {
  tx.send(END_ALL, [personId]);
}

function asCaller(person: Member, credentialHash: string): Caller {
  const { tenantName, actor, roles } = person;
  return { ...rightsOf(person), tenantName, actor, roles, scopes: scopesOf(roles), credentialHash };
}
