import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '../../errors/refusal.js';
import { parseJson } from '../../validation/json.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Gives a large body's room back to the budget. */
    releaseBody?: () => void;
  }
}

export const MAX_XML_BYTES = 20 * 1024 * 1024;
const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;

/** Stands in for a body until `BodyReceiver` has read it. */
export class UnreadBody {
  constructor(readonly isJson: boolean) {}
}

/** A body as it arrived. It is parsed on first use. */
export class RequestBody {
  private parsed: unknown;

  constructor(
    readonly bytes: Buffer,
    private readonly declaredJson: boolean,
  ) {}

  /** An empty body counts as `{}`, whatever its Content-Type, and so does `null`. */
  get isJson(): boolean {
    return this.declaredJson || this.bytes.length === 0;
  }

  json(): unknown {
    if (!this.isJson) {
      const detail = 'Send the body as JSON, with "Content-Type: application/json".';
      throw new Refusal('unsupported_media_type', detail);
    }
    return (this.parsed ??= parseJson(this.bytes) ?? {});
  }
}

export function bodyOf(request: FastifyRequest): RequestBody {
  return (request.body as RequestBody | undefined) ?? new RequestBody(Buffer.alloc(0), true);
}

/** Fastify would read each body before any guard ran, so here it reads none. */
export function acceptBodies(server: FastifyInstance): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser(JSON_TYPE, (_request, _stream, done) =>
    done(null, new UnreadBody(true)),
  );
  server.addContentTypeParser('*', (_request, _stream, done) => done(null, new UnreadBody(false)));
  // Not when the connection closes: a handler goes on, with its body, after its client has hung up.
  server.addHook('onSend', (request, _reply, _payload, done) => {
    request.releaseBody?.();
    done();
  });
}
