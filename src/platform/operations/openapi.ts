import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PACKAGE } from '../config/package-info.js';
import { Problem } from '../errors/problem.js';
import { describeAlternatives } from '../validation/alternatives.js';
import { type DescribedOperation, completeOperation } from './openapi-operation.js';

const INTRODUCTION = `${PACKAGE.description}

Choose **Authorize** and paste an API key; the sandbox's is in \`.data/api-key\`. Send any write
again with the same \`Idempotency-Key\` to get its first answer back.`;

/** Serves Swagger UI at /docs and the document at /openapi.json, which is built on first use. */
export function serveOpenApi(app: INestApplication, extensions: object): void {
  let document: OpenAPIObject | undefined;
  SwaggerModule.setup('docs', app, () => (document ??= { ...buildDocument(app), ...extensions }), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'CurrenciCombo API',
    swaggerOptions: { validatorUrl: null },
  });
}

export function buildDocument(app: INestApplication): OpenAPIObject {
  const base = new DocumentBuilder()
    .setTitle('CurrenciCombo')
    .setDescription(INTRODUCTION)
    .setVersion(PACKAGE.version)
    .addApiKey({ type: 'apiKey', in: 'header', name: 'X-API-Key' }, 'apiKey')
    .addBearerAuth({ type: 'http', bearerFormat: 'API key' }, 'bearer')
    .addCookieAuth('currencicombo_session', { type: 'apiKey' }, 'session')
    .build();
  const document = SwaggerModule.createDocument(app, base, {
    extraModels: [Problem],
    operationIdFactory: (controller, method) =>
      `${controller.replace(/Controller$/, '')}_${method}`,
  });
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      completeOperation(operation as DescribedOperation, method.toUpperCase(), path);
    }
  }
  for (const schema of Object.values(document.components?.schemas ?? {}))
    describeAlternatives(schema);
  return document;
}
