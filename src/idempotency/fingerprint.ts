import { hash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { callerOf } from '../identity/caller.js';
import { type RequestBody, bodyOf } from '../platform/http/body/request-body.js';
import { canonicalJson } from '../platform/http/canonical-json.js';
import { normalisedParameter } from '../platform/http/parameters.js';

/** Which key a request uses, and what it asks under that key. */
export class Fingerprint {
  readonly tenantId: string;
  readonly method: string;
  readonly path: string;
  readonly body: RequestBody;
  /** The same for requests that use the same key. */
  readonly id: string;
  private hash: string | undefined;

  constructor(
    request: FastifyRequest,
    readonly key: string,
  ) {
    this.tenantId = callerOf(request).tenantId;
    this.method = request.method;
    this.path = canonicalPath(
      request.routeOptions.url ?? '',
      request.params as Record<string, string>,
    );
    this.body = bodyOf(request);
    this.id = `${this.tenantId} ${this.method} ${this.path} ${key}`;
  }

  /** JSON is hashed in its RFC 8785 form, so the order of members and white space do not count. */
  get requestHash(): string {
    const { body } = this;
    return (this.hash ??= hash('sha256', body.isJson ? canonicalJson(body.json()) : body.bytes));
  }
}

/** Built from the matched route, so that every spelling of a URL gives the same path. */
function canonicalPath(route: string, parameters: Record<string, string>): string {
  return route.replace(/:(\w+)/g, (_match, name: string) =>
    encodeURIComponent(normalisedParameter(name, parameters[name] ?? '')),
  );
}
