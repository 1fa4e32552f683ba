import type { MigrationInterface, QueryRunner } from 'typeorm';
import { migrateJobEngine } from '../src/jobs/job-schema.js';

export class JobEngine implements MigrationInterface {
  name = '005_job_engine_1798156800005';

  async up(queryRunner: QueryRunner): Promise<void> {
    const { url } = queryRunner.dataSource.options as { url: string };
    await migrateJobEngine(url);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query('DROP SCHEMA graphile_worker CASCADE');
  }
}
