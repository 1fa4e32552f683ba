import { Logger, runMigrations } from 'graphile-worker';
import type { MigrationInterface, QueryRunner } from 'typeorm';

export class JobEngine implements MigrationInterface {
  name = '005_job_engine_1798156800005';

  async up(queryRunner: QueryRunner): Promise<void> {
    const { url } = queryRunner.dataSource.options as { url: string };
    await runMigrations({ connectionString: url, logger: new Logger(() => () => undefined) });
    // Every job that is added uses up one of these 32-bit ids, though it adds no row.
    await queryRunner.query(`
      ALTER TABLE graphile_worker._private_tasks ALTER id SET CYCLE;
      ALTER TABLE graphile_worker._private_job_queues ALTER id SET CYCLE;
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query('DROP SCHEMA graphile_worker CASCADE');
  }
}
