// The application that the peer and the baseline share: validate a plan, insert it, return it.
import 'reflect-metadata';
import { createHash, randomUUID } from 'node:crypto';
import { ValidationPipe } from '@nestjs/common';
import { Type } from 'class-transformer';
import {
  ArrayMaxSize,
  ArrayMinSize,
  IsIn,
  IsOptional,
  IsString,
  Length,
  Matches,
  ValidateNested,
} from 'class-validator';
import { Column, DataSource, Entity, Index, PrimaryColumn } from 'typeorm';

class StepDto {
  @IsIn(['transfer', 'swap']) type;
  @IsOptional() @Matches(/^[A-Z]{3,4}$/) asset;
  @IsOptional() @Matches(/^[A-Z]{3,4}$/) from;
  @Length(1, 64) to;
  @Matches(/^\d+(\.\d+)?$/) amount;
}

class PlanDto {
  @IsString() @Length(1, 255) creator;
  @IsOptional() @Length(1, 64) account;
  @ArrayMinSize(1) @ArrayMaxSize(1000) @ValidateNested() @Type(() => StepDto) steps;
}

export const validPlan = new ValidationPipe({
  expectedType: PlanDto,
  transform: true,
  whitelist: true,
  forbidNonWhitelisted: true,
});

@Entity('plans')
class Plan {
  @PrimaryColumn('uuid') id;
  @Column('text') @Index() status;
  @Column('text') @Index() creator;
  @Column('text') hash;
  @Column('json') terms;
  @Column('timestamptz', { name: 'created_at' }) createdAt;
}

export function connect(...entities) {
  const options = {
    url: process.env.DATABASE_URL,
    entities: [Plan, ...entities],
    poolSize: 10,
    synchronize: true,
  };
  return new DataSource({ type: 'postgres', ...options }).initialize();
}

/** With `insert`, which is about twice as fast as the more usual `save`. */
export async function createPlan(database, terms) {
  const [planId, createdAt] = [randomUUID(), new Date()];
  const planHash = `0x${createHash('sha256').update(JSON.stringify(terms)).digest('hex')}`;
  await database.manager.insert(Plan, {
    id: planId,
    status: 'draft',
    creator: terms.creator,
    hash: planHash,
    terms,
    createdAt,
  });
  return { planId, planHash, status: 'draft', createdAt, ...terms };
}
