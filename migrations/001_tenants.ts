import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Tenants implements MigrationInterface {
  name = '001_tenants_1798156800001';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE TABLE tenants (
        id         uuid PRIMARY KEY,
        name       text NOT NULL CONSTRAINT tenants_name_unique UNIQUE,
        four_eyes  boolean NOT NULL DEFAULT false,
        max_ltv    numeric NOT NULL DEFAULT 0.6
                   CONSTRAINT tenants_max_ltv_is_ratio CHECK (max_ltv BETWEEN 0 AND 1),
        created_at timestamptz NOT NULL DEFAULT now()
      );

      CREATE TABLE api_keys (
        id              uuid PRIMARY KEY,
        tenant_id       uuid NOT NULL CONSTRAINT api_keys_tenant REFERENCES tenants,
        key_hash        text NOT NULL CONSTRAINT api_keys_hash_unique UNIQUE,
        last_characters text NOT NULL,
        scopes          text[] NOT NULL,
        created_at      timestamptz NOT NULL DEFAULT now(),
        revoked_at      timestamptz
      );
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE api_keys, tenants;
    `);
  }
}
