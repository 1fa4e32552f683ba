import {
  type ExecutionContext,
  Param,
  type PipeTransform,
  Query,
  createParamDecorator,
} from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { invalid, notFound } from '../errors/refusal.js';
import type { DtoClass } from '../validation/field.js';
import { readDto } from '../validation/read-dto.js';
import { compacted, isUuid, lowerCased } from '../validation/rules.js';
import { type RequestBody, bodyOf } from './body/request-body.js';

export function requestOf(context: ExecutionContext): FastifyRequest {
  return context.switchToHttp().getRequest<FastifyRequest>();
}

/** For setting headers. The handler still returns its answer, which is sent for it. */
export const Reply = createParamDecorator(
  (_data: unknown, context: ExecutionContext): FastifyReply =>
    context.switchToHttp().getResponse<FastifyReply>(),
);

export const UnparsedBody = createParamDecorator(
  (_data: unknown, context: ExecutionContext): RequestBody => bodyOf(requestOf(context)),
);

interface BodyDocs {
  required?: false;
  examples?: Record<string, { value: object }>;
}

function bodyPipe(dtoClass: DtoClass): PipeTransform<RequestBody> {
  return { transform: (body) => readDto(dtoClass, body.json()) };
}

/** The JSON body, as a tidied and validated DTO. */
export function ValidBody(dtoClass: DtoClass, docs: BodyDocs = {}): ParameterDecorator {
  return (controller, method = '', index) => {
    UnparsedBody(bodyPipe(dtoClass))(controller, method, index);
    const handler = Object.getOwnPropertyDescriptor(controller, method) ?? {};
    ApiBody({ type: dtoClass, ...docs })(controller, method, handler);
  };
}

/** For a write that takes no fields. One that it ignored might have been meant to narrow its effect. */
export function EmptyBody(): ParameterDecorator {
  return UnparsedBody(bodyPipe(class {}));
}

const takingQuery = new WeakSet<object>();

export function ValidQuery(dtoClass: DtoClass): ParameterDecorator {
  return (controller, method = '', index) => {
    Query({ transform: (query: unknown) => readDto(dtoClass, query) })(controller, method, index);
    takingQuery.add(Reflect.get(controller, method) as object);
  };
}

/** A parameter that was ignored might have been meant to narrow a write's effect, as `dryRun` would. */
export function refuseUnknownQuery(handler: object, { query, url }: FastifyRequest): void {
  if (!url.includes('?') || takingQuery.has(handler)) return;
  const message = 'is not a query parameter of this route, which takes none';
  const faults = Object.keys(query as object).map((path) => ({ path, message }));
  if (faults.length > 0) throw invalid(faults);
}

/** For a read that would mislead if it ignored a parameter such as `asOf`. */
export class NoQuery {}

/** The one spelling of a path parameter, for handlers and for idempotency keys alike. */
export function normalisedParameter(name: string, value: string): string {
  return name === 'asset' ? compacted(value) : lowerCased(value);
}

/** A path parameter that names an object. A malformed one names nothing, so it is a 404. */
export function PathParameter(
  name: string,
  what: string,
  isWellFormed: (value: string) => boolean = isUuid,
): ParameterDecorator {
  return Param(name, {
    transform(given: string): string {
      const value = normalisedParameter(name, given);
      if (!isWellFormed(value)) throw notFound(what);
      return value;
    },
  });
}
