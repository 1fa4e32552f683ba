import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Hold implements MigrationInterface {
  name = '025_hold_1798156800025';

  // A later migration that rewrites live_stamp would put every database on hold.
  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      ALTER TABLE bank_files
        ADD is_held              boolean NOT NULL DEFAULT false,
        ADD cancelled_while_held uuid[] NOT NULL DEFAULT '{}';

      CREATE TABLE live_stamp (
        id         boolean CONSTRAINT live_stamp_pkey PRIMARY KEY DEFAULT true,
        stamp      text NOT NULL,
        database   text,
        resumed_id uuid
      );
      INSERT INTO live_stamp (stamp, database)
      SELECT pg_current_xact_id()::xid || ' ' || 'live_stamp'::regclass::oid,
        (SELECT oid::text FROM pg_database WHERE datname = current_database() AND EXISTS (SELECT FROM tenants));
    `);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      DO $$ BEGIN
        IF EXISTS (SELECT FROM bank_files WHERE is_held AND stopped_by IS NULL)
          OR EXISTS (SELECT FROM tenants) AND NOT EXISTS (
            SELECT FROM live_stamp s WHERE stamp = s.xmin || ' ' || s.tableoid
              AND (database IS NULL OR database = (SELECT oid::text FROM pg_database WHERE datname = current_database())))
        THEN
          RAISE 'the database is on hold or has held files, which would leave if this were reverted. "currencicombo resume" lists them';
        END IF;
      END $$;
      DROP TABLE live_stamp;
      ALTER TABLE bank_files DROP is_held, DROP cancelled_while_held;
    `);
  }
}
