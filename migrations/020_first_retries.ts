import type { MigrationInterface, QueryRunner } from 'typeorm';

export class FirstRetries implements MigrationInterface {
  name = '020_first_retries_1798156800020';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE INDEX webhook_deliveries_first_retries ON webhook_deliveries (webhook_id, next_attempt_at, id)
        WHERE status = 'pending' AND attempts = 1`);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query('DROP INDEX webhook_deliveries_first_retries');
  }
}
