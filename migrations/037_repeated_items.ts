import type { MigrationInterface, QueryRunner } from 'typeorm';

export class RepeatedItems implements MigrationInterface {
  name = '037_repeated_items_1798156800037';

  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(
      'CREATE INDEX unmatched_items_by_content ON unmatched_items (tenant_id, md5(item::text))',
    );
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query('DROP INDEX unmatched_items_by_content');
  }
}
