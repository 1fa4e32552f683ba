import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A confidential plan. It is a table apart, so that other plans and their payments carry nothing for it. */
@Entity('payrolls')
export class Payroll {
  @PrimaryColumn('uuid', { primaryKeyConstraintName: 'payrolls_pkey' }) planId!: string;
  /** Its maker, and the owner of the key that made it. */
  @Column('uuid', { array: true }) makers!: string[];
}
