import type { IncomingHttpHeaders } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '../platform/database/database.js';
import { Refusal } from '../platform/errors/refusal.js';
import { findCaller } from './api-keys.js';
import type { Caller } from './caller.js';
import { findSessionCaller } from './sessions/sessions.js';
import { Site } from './sessions/site.js';
import { hashToken } from './tokens.js';

// A revoked key must stop working on every instance within 5 s.
const CACHE_LIFETIME_MS = 2000;
const MAX_CACHED_KEYS = 10_000;

@Injectable()
export class Authenticator {
  private readonly callers = new LRUCache<string, Caller>({
    max: MAX_CACHED_KEYS,
    ttl: CACHE_LIFETIME_MS,
    ignoreFetchAbort: true,
    fetchMethod: (keyHash) => findCaller(this.database, keyHash),
  });

  constructor(
    private readonly database: Database,
    private readonly site: Site,
  ) {}

  /** Who sent these headers. A key wins over a cookie. Concurrent requests with one key share one query. */
  async authenticate(headers: IncomingHttpHeaders): Promise<Caller> {
    const key = presentedKey(headers);
    if (!key) return this.personOf(headers);
    const keyHash = hashToken(key);
    const caller = this.callers.get(keyHash) ?? (await this.callers.fetch(keyHash));
    if (!caller) throw new Refusal('unauthorized', 'The API key is unknown or revoked.');
    return caller;
  }

  /** For a request that lasts, such as a stream. It ends when the caller's rights change, and starts again under the new ones. */
  async isStillValid({ actor, credentialHash, accounts, payrollsOf }: Caller): Promise<boolean> {
    const caller = await (actor.type === 'person'
      ? findSessionCaller(this.database, credentialHash)
      : this.callers.fetch(credentialHash));
    return caller?.payrollsOf === payrollsOf && isDeepStrictEqual(caller.accounts, accounts);
  }

  private async personOf(headers: IncomingHttpHeaders): Promise<Caller> {
    const token = this.site.readCookie(headers, 'session');
    if (token === undefined) {
      throw new Refusal(
        'unauthorized',
        'Send an API key in X-API-Key or as a Bearer token, or sign in.',
      );
    }
    const caller = await findSessionCaller(this.database, hashToken(token));
    if (!caller) throw new Refusal('unauthorized', 'The session has ended. Sign in again.');
    return caller;
  }
}

function presentedKey(headers: IncomingHttpHeaders): string | undefined {
  return (
    headers['x-api-key']?.toString() || /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
  );
}
