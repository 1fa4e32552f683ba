import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Hold implements MigrationInterface {
  name = '025_hold_1798156800025';

  // A later migration that rewrites live_stamp would put every database on hold.
  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE bank_files ADD is_held boolean NOT NULL DEFAULT false;

      CREATE TABLE live_stamp (
        id       boolean CONSTRAINT live_stamp_pkey PRIMARY KEY DEFAULT true,
        stamp    text NOT NULL,
        database text
      );
      INSERT INTO live_stamp (stamp, database)
      SELECT pg_current_xact_id()::xid || ' ' || 'live_stamp'::regclass::oid,
        (SELECT oid::text FROM pg_database WHERE datname = current_database() AND EXISTS (SELECT FROM tenants));
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DROP TABLE live_stamp;
      ALTER TABLE bank_files DROP is_held;
    `);
  }
}
