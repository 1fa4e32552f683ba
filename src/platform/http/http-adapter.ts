import { randomUUID } from 'node:crypto';
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { type FastifyBaseLogger, type FastifyReply, LogController } from 'fastify';
import { PROBLEM_TYPE, problemOf } from '../errors/problem.js';
import { Refusal, invalidField, notFound } from '../errors/refusal.js';
import { acceptBodies } from './body/request-body.js';
import { sendProblem } from './problem.filter.js';

const SAFE_REQUEST_ID = /^[\w.:-]{1,128}$/;
// Room for an idempotency key of 255 characters, each percent-encoded.
const MAX_PARAMETER_LENGTH = 1024;
// Long enough to upload 20 MiB on a slow line.
const UPLOAD_TIMEOUT_MS = 120_000;

/** Fastify, set up so that even requests which reach no route get a problem for an answer. */
export function createHttpAdapter(logger: FastifyBaseLogger): FastifyAdapter {
  const adapter = new FastifyAdapter({
    loggerInstance: logger,
    logController: new LogController({
      requestIdLogLabel: 'requestId',
      disableRequestLogging: true,
    }),
    genReqId: requestIdOf,
    requestTimeout: UPLOAD_TIMEOUT_MS,
    return503OnClosing: false,
    skipMiddie: true,
    routerOptions: {
      ignoreTrailingSlash: true,
      ignoreDuplicateSlashes: true,
      maxParamLength: MAX_PARAMETER_LENGTH,
    },
    frameworkErrors: (_error: Error, _request: unknown, reply: FastifyReply) =>
      sendProblem(reply, notFound('object')),
    clientErrorHandler: refuseMalformedRequest,
  });
  const server = adapter.getInstance();
  acceptBodies(server);
  server.addHook('onRequest', (request, reply, done) => {
    reply.header('x-request-id', request.id);
    done();
  });
  return adapter;
}

function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && SAFE_REQUEST_ID.test(given) ? given : randomUUID();
}

function refuseMalformedRequest({ code }: { code: string }, socket: Socket): void {
  if (socket.writable) {
    const problem = problemOf(refusalFor(code), randomUUID());
    const body = JSON.stringify(problem);
    socket.write(
      `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}\r\nConnection: close\r\n` +
        `Content-Type: ${PROBLEM_TYPE}\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
    );
  }
  socket.destroy();
}

function refusalFor(code: string): Refusal {
  if (code === 'HPE_HEADER_OVERFLOW') {
    return new Refusal('headers_too_large', 'The URL and headers may take 16 KiB in all.');
  }
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') {
    return new Refusal('request_timeout', 'The whole request must arrive within two minutes.');
  }
  return invalidField('request', `is not well-formed HTTP (${code})`);
}
