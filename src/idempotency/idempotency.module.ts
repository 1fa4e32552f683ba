import { Module } from '@nestjs/common';
import { APP_INTERCEPTOR } from '@nestjs/core';
import { JobsModule } from '../platform/jobs/jobs.module.js';
import { IdempotencyKeysController } from './idempotency-keys.controller.js';
import { IdempotencyInterceptor } from './idempotency.interceptor.js';
import { KeyPurge } from './key-purge.js';
import { KeyStore } from './key-store.js';
import { IdempotencyOutcomes } from './outcomes.js';
import { RecordFinder } from './record-finder.js';

@Module({
  imports: [JobsModule],
  controllers: [IdempotencyKeysController],
  providers: [
    { provide: APP_INTERCEPTOR, useClass: IdempotencyInterceptor },
    RecordFinder,
    KeyStore,
    KeyPurge,
    IdempotencyOutcomes,
  ],
})
export class IdempotencyModule {}
