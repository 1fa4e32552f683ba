// The baseline: NestJS on Express that looks the key up, handles the request, then records it.
import { connect, createPlan, validPlan } from './plans.ts';
import { createHash } from 'node:crypto';
import { Body, Controller, Get, Module, Post, UnprocessableEntityException } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { concatMap, of } from 'rxjs';
import { Column, Entity, Index, PrimaryGeneratedColumn, Unique } from 'typeorm';

@Entity('idempotency_keys')
@Unique(['method', 'path', 'key'])
class IdempotencyKey {
  @PrimaryGeneratedColumn('uuid') id;
  @Column('text') method;
  @Column('text') path;
  @Column('text') key;
  @Column('text') requestHash;
  @Column('jsonb') responseBody;
  @Column('timestamptz') @Index() expiresAt;
}

const database = await connect(IdempotencyKey);

class LookUpHandleRecord {
  async intercept(context, next) {
    const { method, path, headers, body } = context.switchToHttp().getRequest();
    const key = headers['idempotency-key'];
    if (!key) return next.handle();
    const requestHash = createHash('sha256').update(JSON.stringify(body)).digest('hex');
    const record = await database.manager.findOneBy(IdempotencyKey, { method, path, key });
    if (record && record.requestHash !== requestHash) throw new UnprocessableEntityException();
    if (record) return of(record.responseBody);
    return next.handle().pipe(
      concatMap(async (responseBody) => {
        const row = {
          method,
          path,
          key,
          requestHash,
          responseBody,
          expiresAt: new Date(Date.now() + 86_400_000),
        };
        // It fails open: the plan exists by now, so it is returned whether or not this works.
        await database.manager.insert(IdempotencyKey, row).catch(() => {});
        return responseBody;
      }),
    );
  }
}

@Controller()
class PlansController {
  @Get('ready')
  ready() {}

  @Post('api/plans')
  create(@Body(validPlan) terms) {
    return createPlan(database, terms);
  }
}

@Module({ controllers: [PlansController] })
class BaselineModule {}

const app = await NestFactory.create(BaselineModule, { logger: ['error'] });
await app
  .useGlobalInterceptors(new LookUpHandleRecord())
  .listen(Number(process.env.PORT), '127.0.0.1');
