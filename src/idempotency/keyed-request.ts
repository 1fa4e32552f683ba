import { hash } from 'node:crypto';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, callerOf } from '../identity/caller.js';
import { Refusal } from '../platform/errors/refusal.js';
import { RequestBody, bodyOf } from '../platform/http/body/request-body.js';
import { canonicalJson } from '../platform/http/canonical-json.js';
import { normalisedParameter, requestOf } from '../platform/http/parameters.js';
import { Write } from '../platform/writes/write.js';
import { KEY_HOLDERS, type KeyHolder, type KeyStamp } from './failing-open.js';

const KEY_PATTERN = /^[A-Za-z0-9_\-:.]{8,255}$/;
const UUID_DIGITS = 32;
const JSON_TYPE = 'application/json; charset=utf-8';

/** Everything that a replay must repeat. */
export interface Answer {
  statusCode: number;
  headers: Record<string, string>;
  /** In RFC 8785 form. JSONB reorders members, and this gives a stored body the same bytes again. */
  body: string;
}

/**
 * The key in an Idempotency-Key header, bare or in the IETF draft's quotes. Node joins a repeated
 * header with a comma, which the pattern refuses.
 */
export function parseKey(header: string | string[]): string {
  const key = String(header).replace(/^"(.*)"$/, '$1');
  if (KEY_PATTERN.test(key)) return key;
  throw new Refusal(
    'idempotency_key_invalid',
    'Send one Idempotency-Key of 8 to 255 letters, digits or the characters _ - : and a full stop.',
  );
}

declare module 'fastify' {
  interface FastifyRequest {
    keyed?: KeyedRequest;
  }
}

/** For a route with `@KeyHeldBy()`. Undefined if the request has no key. */
export const CurrentKey = createParamDecorator(
  (_data: unknown, context: ExecutionContext): KeyStamp | undefined =>
    requestOf(context).keyed?.stamp,
);

/** A person's keys are their own. API keys share their tenant's, so that one can be replaced between two tries. */
export function ownerOf({ actor, tenantId }: Caller): string {
  return actor.type === 'person' ? actor.id : tenantId;
}

/** The same for requests that use the same key. */
export function keyIdOf(caller: Caller, method: string, path: string, key: string): string {
  return `${caller.tenantId} ${ownerOf(caller)} ${method} ${path} ${key}`;
}

/** Plans store this, so a change needs a migration. */
export function digestOf(keyId: string): string {
  return hash('sha256', keyId).slice(0, UUID_DIGITS);
}

/** Which key a request uses, and what it asks under that key. */
export class KeyedRequest {
  readonly tenantId: string;
  readonly owner: string;
  readonly method: string;
  readonly path: string;
  readonly body: RequestBody;
  readonly id: string;
  readonly holder: KeyHolder | undefined;
  readonly arrivedAt = performance.now();
  private readonly reply: FastifyReply;
  private hash: string | undefined;

  constructor(
    { reply, handler }: Write,
    readonly key: string,
    private readonly lifetimeSeconds: number,
  ) {
    const { request } = reply;
    const caller = callerOf(request);
    this.reply = reply;
    this.tenantId = caller.tenantId;
    this.owner = ownerOf(caller);
    this.method = request.method;
    this.path = canonicalPath(request);
    this.body = bodyOf(request);
    this.id = keyIdOf(caller, this.method, this.path, key);
    this.holder = KEY_HOLDERS.get(handler);
    request.keyed = this;
  }

  get stamp(): KeyStamp {
    const { id, requestHash, lifetimeSeconds } = this;
    return {
      keyDigest: digestOf(id),
      bodyDigest: requestHash.slice(0, UUID_DIGITS),
      lifetimeSeconds,
    };
  }

  /** JSON is hashed in its RFC 8785 form, so the order of members and white space do not count. */
  get requestHash(): string {
    const { body } = this;
    return (this.hash ??= hash('sha256', body.isJson ? canonicalJson(body.json()) : body.bytes));
  }

  /** From the handler's result, and what it set on the reply. */
  answerOf(result: object): Answer {
    return answerOf(this.reply.statusCode, this.reply.getHeader('location')?.toString(), result);
  }
}

export function answerOf(statusCode: number, location: string | undefined, view: object): Answer {
  const headers = { 'content-type': JSON_TYPE, ...(location && { location }) };
  return { statusCode, headers, body: canonicalJson(view) };
}

/** Built from the matched route, so that every spelling of a URL gives the same path. */
function canonicalPath({ routeOptions, params }: FastifyRequest): string {
  return (routeOptions.url ?? '').replace(/:(\w+)/g, (_match, name: string) =>
    encodeURIComponent(normalisedParameter(name, (params as Record<string, string>)[name] ?? '')),
  );
}
