// The peer: NestJS on Fastify, with TypeORM and @node-idempotency/nestjs on Redis.
import { connect, createPlan, validPlan } from './plans.ts';
import { Body, Controller, Get, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Idempotent, NodeIdempotencyModule, StorageAdapterEnum } from '@node-idempotency/nestjs';

const database = await connect();

@Controller()
class PlansController {
  @Get('ready')
  ready() {}

  @Post('api/plans')
  @Idempotent()
  create(@Body(validPlan) terms) {
    return createPlan(database, terms);
  }
}

const storage = { adapter: StorageAdapterEnum.redis, options: { url: process.env.REDIS_URL } };

@Module({
  imports: [NodeIdempotencyModule.forRootAsync({ storage })],
  controllers: [PlansController],
})
class PeerModule {}

const app = await NestFactory.create(PeerModule, new FastifyAdapter(), { logger: ['error'] });
await app.listen(Number(process.env.PORT), '127.0.0.1');
