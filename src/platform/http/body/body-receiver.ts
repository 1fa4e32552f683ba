import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Refusal, invalidField } from '../../errors/refusal.js';
import { BodyBudget } from './body-budget.js';
import { MAX_XML_BYTES, RequestBody, UnreadBody } from './request-body.js';

const MAX_JSON_BYTES = 2 * 1024 * 1024;
// A body up to this size needs no room in the budget. A caller with no key may send no more.
const SMALL_BYTES = 64 * 1024;
// About how much more memory JSON takes once it is parsed, checked and answered.
const JSON_GROWTH = 10;

/** Reads a request's body, which waits in its socket until the caller has been admitted. */
@Injectable()
export class BodyReceiver {
  private readonly budget = new BodyBudget();

  async receive(request: FastifyRequest, tenantId: string | undefined): Promise<void> {
    const { body, raw, headers } = request;
    if (!(body instanceof UnreadBody)) return;
    const maxOfType = body.isJson ? MAX_JSON_BYTES : MAX_XML_BYTES;
    const maxBytes = tenantId === undefined ? SMALL_BYTES : maxOfType;
    const declaredBytes = headers['content-length'] && Number(headers['content-length']);
    const chunks: Buffer[] = [];
    try {
      if (Number(declaredBytes) > maxBytes) throw tooLarge(maxBytes);
      const isSmall = await readInto(chunks, raw, SMALL_BYTES);
      if (tenantId === undefined) {
        if (!isSmall) throw tooLarge(maxBytes);
      } else if (!isSmall || isPacked(chunks)) {
        const bytes = isPacked(chunks) ? maxBytes : declaredBytes || maxBytes;
        request.releaseBody = await this.budget.reserve(
          tenantId,
          body.isJson ? bytes * JSON_GROWTH : bytes,
        );
        if (!(await readInto(chunks, raw, maxBytes))) throw tooLarge(maxBytes);
      }
    } finally {
      // The rest of a refused body is thrown away as it comes, or its sender might never read why.
      raw.resume();
    }
    request.body = new RequestBody(Buffer.concat(chunks), body.isJson);
  }
}

/** However small a ZIP is, it may unpack to as much as the largest. */
function isPacked([first]: Buffer[]): boolean {
  return first?.toString('latin1', 0, 2) === 'PK';
}

/** Reads to the end, or else pauses and gives false once the chunks hold more than `maxBytes`. */
function readInto(chunks: Buffer[], stream: IncomingMessage, maxBytes: number): Promise<boolean> {
  let bytes = chunks.reduce((sum, { length }) => sum + length, 0);
  return new Promise((resolve, reject) => {
    function settle(): void {
      if (stream.readableEnded) resolve(true);
      else reject(invalidField('', 'did not arrive whole'));
    }
    if (stream.readableEnded || stream.destroyed) return settle();
    stream.on('end', settle).on('close', settle);
    stream.on('data', function keep(chunk: Buffer): void {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes <= maxBytes) return;
      stream.off('data', keep).off('end', settle).off('close', settle).pause();
      resolve(false);
    });
    stream.resume();
  });
}

function tooLarge(maxBytes: number): Refusal {
  const detail =
    maxBytes === SMALL_BYTES
      ? 'The limit is 64 KiB on a route that needs no key.'
      : 'The limit is 2 MiB for JSON and 20 MiB for XML and ZIP.';
  return new Refusal('payload_too_large', detail);
}
