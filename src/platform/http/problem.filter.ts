import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ERROR_CODES } from '../errors/error-codes.js';
import { PROBLEM_TYPE, problemOf } from '../errors/problem.js';
import { Refusal, invalidField } from '../errors/refusal.js';

/** Payment SDKs retry these statuses unless they are told not to. */
export const STATUSES_WITH_RETRY_ADVICE = [409, 429, 503];
const RETRY_AFTER_SECONDS = 1;

/** The one place where errors become HTTP answers. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), asRefusal(error));
  }
}

export function sendProblem(reply: FastifyReply, refusal: Refusal): void {
  const [problem, { retryable = false }] = [
    problemOf(refusal, reply.request.id),
    ERROR_CODES[refusal.code],
  ];
  const { status } = problem;
  if (status >= 500) {
    reply.log[status === 500 ? 'error' : 'warn']({ err: refusal.cause }, refusal.message);
  }
  // The handler may have set this before its transaction failed to commit.
  reply.removeHeader('location');
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (STATUSES_WITH_RETRY_ADVICE.includes(status)) {
    reply.header('x-should-retry', String(retryable));
  }
  if (retryable) reply.header('retry-after', RETRY_AFTER_SECONDS);
  const body = Buffer.from(JSON.stringify(problem));
  reply.status(status).type(PROBLEM_TYPE).send(body);
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (!(error instanceof HttpException) || error.getStatus() >= 500) {
    return new Refusal('internal_error', 'The request failed unexpectedly.', {}, error);
  }
  switch (error.getStatus()) {
    case 404:
      return new Refusal('not_found', 'There is no such route. /docs lists them all.');
    case 415:
      return new Refusal('unsupported_media_type', 'The Content-Type header is malformed.');
    default:
      return invalidField('', `could not be read: ${error.message}`);
  }
}
