import type { MigrationInterface, QueryRunner } from 'typeorm';

// With the key second, the unique index also serves the lookup by key alone, and each record writes one index less.
export class OneKeyIndex implements MigrationInterface {
  name = '036_key_index_1798156800036';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP INDEX idx_idempotency_key;
      ALTER TABLE idempotency_keys DROP CONSTRAINT idempotency_keys_unique,
        ADD CONSTRAINT idempotency_keys_unique UNIQUE (tenant_id, key, method, path, owner)`);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE idempotency_keys DROP CONSTRAINT idempotency_keys_unique,
        ADD CONSTRAINT idempotency_keys_unique UNIQUE (tenant_id, method, path, key, owner);
      CREATE INDEX idx_idempotency_key ON idempotency_keys (key)`);
  }
}
