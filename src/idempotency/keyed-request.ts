import { hash } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { callerOf } from '../identity/caller.js';
import { Refusal } from '../platform/errors/refusal.js';
import { RequestBody, bodyOf } from '../platform/http/body/request-body.js';
import { canonicalJson } from '../platform/http/canonical-json.js';
import { normalisedParameter } from '../platform/http/parameters.js';

const KEY_PATTERN = /^[A-Za-z0-9_\-:.]{8,255}$/;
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

/** Which key a request uses, and what it asks under that key. */
export class KeyedRequest {
  readonly tenantId: string;
  readonly method: string;
  readonly path: string;
  readonly body: RequestBody;
  /** The same for requests that use the same key. */
  readonly id: string;
  readonly arrivedAt = performance.now();
  private hash: string | undefined;

  constructor(
    private readonly reply: FastifyReply,
    readonly key: string,
  ) {
    const { request } = reply;
    this.tenantId = callerOf(request).tenantId;
    this.method = request.method;
    this.path = canonicalPath(request);
    this.body = bodyOf(request);
    this.id = `${this.tenantId} ${this.method} ${this.path} ${key}`;
  }

  /** JSON is hashed in its RFC 8785 form, so the order of members and white space do not count. */
  get requestHash(): string {
    const { body } = this;
    return (this.hash ??= hash('sha256', body.isJson ? canonicalJson(body.json()) : body.bytes));
  }

  /** From the handler's result, and what it set on the reply. */
  answerOf(result: object): Answer {
    const location = this.reply.getHeader('location');
    const headers = { 'content-type': JSON_TYPE, ...(location && { location: String(location) }) };
    return { statusCode: this.reply.statusCode, headers, body: canonicalJson(result) };
  }
}

/** Built from the matched route, so that every spelling of a URL gives the same path. */
function canonicalPath({ routeOptions, params }: FastifyRequest): string {
  return (routeOptions.url ?? '').replace(/:(\w+)/g, (_match, name: string) =>
    encodeURIComponent(normalisedParameter(name, (params as Record<string, string>)[name] ?? '')),
  );
}
