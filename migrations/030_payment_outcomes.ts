import type { MigrationInterface, QueryRunner } from 'typeorm';

export class PaymentOutcomes implements MigrationInterface {
  name = '030_payment_outcomes_1798156800030';

  // It leaves out the events that every execution writes.
  async up(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query(`
      CREATE INDEX events_by_payment ON events ((data ->> 'paymentId'))
      WHERE type IN ('payment.accepted', 'payment.settled', 'payment.rejected', 'payment.returned')`);
  }

  async down(queryRunner: QueryRunner): Promise<void> {
    await queryRunner.query('DROP INDEX events_by_payment');
  }
}
