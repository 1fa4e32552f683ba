import type { Author } from '../../history/actor.js';
import { recordHistory } from '../../history/history-log.js';
import { statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { type Member, holdMember } from '../people/members.js';
import { hashToken, newToken } from '../tokens.js';

const LINK_LIFETIME_MS = 15 * 60_000;

const INSERT = statement(
  'INSERT INTO sign_in_links (token_hash, person_id, expires_at) VALUES ($1, $2, $3)',
);

const FIND = statement<{ id: string }>(
  'SELECT person_id AS id FROM sign_in_links WHERE token_hash = $1 AND expires_at > $2',
);

const USE_UP = statement<object>(
  'DELETE FROM sign_in_links WHERE token_hash = $1 RETURNING person_id',
);
const WITHDRAW = statement('DELETE FROM sign_in_links WHERE person_id = $1');
const PURGE = statement(`${WITHDRAW.text} AND expires_at <= $2`);

/** Returns the link's token, which is stored nowhere. */
export function createSignInLink(tx: Transaction, author: Author, person: Member): string {
  recordLink(tx, author, person);
  return newLinkToken(tx, person);
}

export function recordLink(tx: Transaction, author: Author, { id, email }: Member): void {
  recordHistory(tx, author, { action: 'person.link_created', subject: id, detail: { email } });
}

/** For a link that has been recorded, at each try to mail it. */
export function newLinkToken(tx: Transaction, { id }: Member): string {
  const [token, now] = [newToken(), new Date()];
  tx.send(PURGE, [id, now]);
  tx.send(INSERT, [hashToken(token), id, new Date(now.getTime() + LINK_LIFETIME_MS)]);
  return token;
}

/** Browsers send no fragment, so the token reaches no log, and a mail scanner's visit does not use it up. */
export function signInUrl(publicUrl: string, token: string): string {
  return `${publicUrl}/sign-in#${token}`;
}

/** Whose link it was, held. Of several who present one link at once, only one gets the person. */
export async function useSignInLink(tx: Transaction, token: string): Promise<Member | undefined> {
  const tokenHash = hashToken(token);
  const [owner] = await tx.query(FIND, [tokenHash, new Date()]);
  if (!owner) return undefined;
  // The person first and then the link, in the order in which a removal takes them.
  const [person, used] = await Promise.all([holdMember(tx, owner), tx.query(USE_UP, [tokenHash])]);
  return used.length > 0 ? person : undefined;
}

export function withdrawLinksOf(tx: Transaction, personId: string): void {
  tx.send(WITHDRAW, [personId]);
}
