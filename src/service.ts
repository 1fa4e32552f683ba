import { fastifyCookie } from '@fastify/cookie';
import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { AppModule } from './app.module.js';
import { withholdAnswers } from './identity/withhold-answers.js';
import { OperatorError } from './platform/config/operator-error.js';
import type { Settings } from './platform/config/settings.js';
import type { Core } from './platform/core.module.js';
import { Database } from './platform/database/database.js';
import { connectionCloser } from './platform/http/close-connections.js';
import { createHttpAdapter } from './platform/http/http-adapter.js';
import { serveConsole } from './platform/http/serve-console.js';
import { JobRunner } from './platform/jobs/job-runner.js';
import { Metrics } from './platform/observability/metrics.js';
import { observeRequests } from './platform/observability/request-telemetry.js';
import { serveOpenApi } from './platform/operations/openapi.js';
import { DELIVERY_DOCS } from './webhooks/delivery-docs.js';

export type Role = 'all' | 'api' | 'worker';

const NEST_OPTIONS = { logger: false, abortOnError: false, bodyParser: false } as const;

export interface Service {
  /** A worker listens on no port. */
  url?: string;
  /** Takes no new work, and finishes the requests and jobs in progress. */
  stop(): Promise<void>;
}

interface Application {
  app: INestApplicationContext;
  /** Starts to take requests, and gives the address if it has one. */
  open(): Promise<string | undefined>;
  stop(): Promise<void>;
}

/** `extend` may register more tasks, and add data, before any request or job is taken. */
export async function startService(
  core: Core,
  role: Role,
  extend?: (app: INestApplicationContext) => Promise<void>,
): Promise<Service> {
  const application = role === 'worker' ? await startContext(core) : await startApi(core);
  await extend?.(application.app);
  const url = await application.open();
  const [jobs, database] = [application.app.get(JobRunner), application.app.get(Database)];
  if (role !== 'api') jobs.start();
  return {
    url,
    async stop() {
      await Promise.all([jobs.stop(), application.stop()]);
      await database.drain();
    },
  };
}

async function startContext(core: Core): Promise<Application> {
  const app = await NestFactory.createApplicationContext(AppModule.of(core), NEST_OPTIONS);
  return { app, open: () => Promise.resolve(undefined), stop: () => app.close() };
}

async function startApi(core: Core): Promise<Application> {
  const adapter = createHttpAdapter(core.logger);
  const app = await NestFactory.create<NestFastifyApplication>(
    AppModule.of(core),
    adapter,
    NEST_OPTIONS,
  );
  observeRequests(adapter.getInstance(), app.get(Metrics));
  withholdAnswers(adapter.getInstance(), app.get(Database));
  // Cookies are parsed on demand, so a request with an API key pays nothing for them.
  await app.register(fastifyCookie, { hook: false });
  serveOpenApi(app, DELIVERY_DOCS);
  void adapter.getInstance().register(serveConsole);
  await app.init();
  const closeConnections = connectionCloser(app.getHttpServer());
  return { app, open: () => listen(app, core.settings), stop: () => closeConnections(app.close()) };
}

async function listen(app: NestFastifyApplication, { host, port }: Settings): Promise<string> {
  try {
    await app.listen(port, host);
    return await app.getUrl();
  } catch (error) {
    await app.close();
    throw new OperatorError(
      `Cannot listen on HOST ${host}, PORT ${port}: ${(error as Error).message}`,
    );
  }
}
