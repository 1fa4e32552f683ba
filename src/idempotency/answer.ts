import canonicalize from 'canonicalize';
import type { FastifyReply } from 'fastify';

const JSON_TYPE = 'application/json; charset=utf-8';

/** Everything that a replay must repeat. */
export interface Answer {
  statusCode: number;
  headers: Record<string, string>;
  body: string;
}

/**
 * JSONB reorders members. Putting both the first answer and the stored one into RFC 8785 form
 * gives them the same bytes.
 */
export function serialiseBody(body: unknown): string {
  return canonicalize(body) ?? 'null';
}

/** The answer that a handler has made, from its result and what it set on the reply. */
export function captureAnswer(reply: FastifyReply, result: unknown): Answer {
  const location = reply.getHeader('location');
  const headers = { 'content-type': JSON_TYPE, ...(location && { location: String(location) }) };
  return { statusCode: reply.statusCode, headers, body: serialiseBody(result) };
}

/** Sets the status and headers, and returns the body for Nest to send. */
export function presentAnswer(reply: FastifyReply, answer: Answer): string {
  reply.status(answer.statusCode).headers(answer.headers);
  return answer.body;
}
