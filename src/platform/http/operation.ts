import { HttpCode, type Type, applyDecorators } from '@nestjs/common';
import {
  ApiExtension,
  ApiExtraModels,
  ApiOperation,
  ApiResponse,
  getSchemaPath,
} from '@nestjs/swagger';
import type { ErrorCode } from '../errors/error-codes.js';

export const ERRORS_EXTENSION = 'x-error-codes';
export const XML_BODY_EXTENSION = 'x-takes-xml';

type Item = Type | { oneOf: Type[] };
type Answer = Item | [Item];

interface OperationDocs {
  /** `Controller_method` if absent. Generated clients are named after it, so a route that moves keeps it. */
  id?: string;
  summary: string;
  description?: string;
  status?: 200 | 201 | 202 | 204 | 302;
  takesXml?: true;
  /** The class of the answer; in brackets, a page of them. */
  answer?: Answer;
  /** The answer's schema by media type, for those that are not JSON objects. */
  content?: Record<string, { schema: { type: string; description?: string } }>;
  /** The refusals particular to this route. Those that any route can give are added later. */
  errors?: ErrorCode[];
}

/** Sets a route's status and describes it for OpenAPI. */
export function Operation(docs: OperationDocs): MethodDecorator {
  const { summary, description, status = 200, answer, errors = [] } = docs;
  const json = answer && { 'application/json': { schema: schemaOf(answer) } };
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary, description, ...(docs.id && { operationId: docs.id }) }),
    ApiExtraModels(
      ...[answer ?? []].flat().flatMap((item) => ('oneOf' in item ? item.oneOf : item)),
    ),
    ApiResponse({ status, description: summary, content: { ...json, ...docs.content } }),
    ApiExtension(ERRORS_EXTENSION, errors),
    ApiExtension(XML_BODY_EXTENSION, docs.takesXml ?? false),
  );
}

export function schemaOf(answer: Answer): object {
  if ('oneOf' in answer) return { oneOf: answer.oneOf.map(schemaOf) };
  if (!Array.isArray(answer)) return { $ref: getSchemaPath(answer) };
  return {
    type: 'object',
    required: ['data', 'nextCursor'],
    properties: {
      data: { type: 'array', items: schemaOf(answer[0]) },
      nextCursor: { type: 'string', nullable: true },
    },
  };
}

/** Schemas for the properties of answers. */
export const TIME = { type: String, format: 'date-time' } as const;
export const DAY = { type: String, format: 'date' } as const;
export const NULLABLE_TIME = { ...TIME, nullable: true } as const;
export const NULLABLE_TEXT = { type: String, nullable: true } as const;
export const TEXT_MAP = { type: 'object', additionalProperties: { type: 'string' } } as const;
