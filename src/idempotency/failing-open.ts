import type { FastifyReply } from 'fastify';
import type { Queryable } from '../platform/database/statement.js';
import type { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../platform/errors/refusal.js';

// What keeps a write from happening twice while the key table is broken. Most writes need nothing
// from here, since the database refuses their repeat. The others use one of these two decorators.

/** What a write stores of its key, beside the thing that it makes. Both digests are UUIDs. */
export interface KeyStamp {
  keyDigest: string;
  bodyDigest: string;
  lifetimeSeconds: number;
}

/** The thing that a key has made, as it is now. */
export interface Made {
  location: string;
  view: object;
  bodyDigest: string;
  createdAt: Date;
  expiresAt: Date;
}

/** The table of a POST that stores its `KeyStamp` under a unique index, and throws `KeyTaken` at a conflict. */
export interface KeyHolder {
  path: string;
  find(db: Queryable, keyDigest: string): Promise<Made | undefined>;
  /** Frees the key if its lifetime is over, or if its thing is the one that an expired record names. */
  freeIfExpired(tx: Transaction, keyDigest: string, expiredLocation: string | null): void;
}

export const KEY_HOLDERS = new Map<object, KeyHolder>();
const needingRecord = new WeakSet<object>();

/** The route takes `@CurrentKey()`, and a retry gets what the key made. */
export function KeyHeldBy(holder: KeyHolder): MethodDecorator {
  return (_controller, _method, { value }) => void KEY_HOLDERS.set(value as object, holder);
}

/** A repeat would make a second thing, so the route never fails open. */
export function NeedsKeyRecord(): MethodDecorator {
  return (_controller, _method, { value }) => void needingRecord.add(value as object);
}

export function needsKeyRecord(handler: object): boolean {
  return needingRecord.has(handler);
}

/** For a route that makes a new thing only sometimes, at the moment when it is about to. */
export function requireKeyRecord(reply: FastifyReply): void {
  if (!reply.hasHeader('idempotency-bypassed')) return;
  throw new Refusal(
    'idempotency_store_unavailable',
    'The key cannot be recorded, and a repeat of this request would make a second proposal. Retry shortly.',
  );
}
