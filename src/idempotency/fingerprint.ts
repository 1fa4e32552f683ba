import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import type { FastifyRequest } from 'fastify';
import { callerOf } from '../auth/caller.js';
import { normalisedParameter } from '../http/parameters.js';
import { type RequestBody, bodyOf } from '../http/request-body.js';

/** The first four fields say which key this is; the hash says what was asked under it. */
export interface Fingerprint {
  tenantId: string;
  method: string;
  path: string;
  key: string;
  requestHash: string;
}

export function fingerprintOf(request: FastifyRequest, key: string): Fingerprint {
  return {
    tenantId: callerOf(request).tenantId,
    method: request.method,
    path: canonicalPath(request.routeOptions.url ?? '', request.params as Record<string, string>),
    key,
    requestHash: hashBody(bodyOf(request)),
  };
}

/** Built from the matched route, so that every spelling of a URL gives the same path. */
export function canonicalPath(route: string, parameters: Record<string, string>): string {
  return route.replace(/:(\w+)/g, (_match, name: string) =>
    encodeURIComponent(normalisedParameter(name, parameters[name] ?? '')),
  );
}

export function hashBody(body: RequestBody): string {
  return hash('sha256', (body.isJson && canonicalForm(body.json())) || body.bytes);
}

/** RFC 8785. A lone surrogate has no such form; validation then refuses it, naming the field. */
function canonicalForm(json: unknown): string | undefined {
  try {
    return canonicalize(json);
  } catch {
    return undefined;
  }
}
