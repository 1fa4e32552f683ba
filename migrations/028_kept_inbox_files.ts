import type { MigrationInterface, QueryRunner } from 'typeorm';

const ON_SERVER = "'00000000-0000-0000-0000-000000000000'";

export class KeptInboxFiles implements MigrationInterface {
  name = '028_kept_inbox_files_1798156800028';

  // What could not be read is fetched once more, so that its bytes are kept too.
  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE inbox_files ADD gone_id uuid NOT NULL DEFAULT ${ON_SERVER}, ADD bytes bytea,
        ALTER keys_version DROP NOT NULL, DROP CONSTRAINT inbox_files_pkey,
        ADD CONSTRAINT inbox_files_pkey PRIMARY KEY (tenant_id, connection, name, gone_id);
      UPDATE inbox_files SET version = '' WHERE error IS NOT NULL AND version IS NOT NULL;
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DELETE FROM inbox_files WHERE gone_id <> ${ON_SERVER} OR keys_version IS NULL;
      ALTER TABLE inbox_files DROP gone_id, DROP bytes, ALTER keys_version SET NOT NULL,
        ADD CONSTRAINT inbox_files_pkey PRIMARY KEY (tenant_id, connection, name);
    `);
  }
}
