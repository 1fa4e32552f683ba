import { BankAccount } from '../banking/accounts/bank-account.entity.js';
import type { Duplicate } from '../payments/duplicates/find-duplicates.js';
import type { SchemeName } from '../payments/instruction.js';
import type { PayStep } from '../plans/dto/pay-step.dto.js';

/** A `pay` step, as far as it is known whether or not its plan can run. */
export interface PlannedPayment {
  step: number;
  instruction: PayStep;
  /** Undefined while it depends on a rate that is missing. */
  units: bigint | undefined;
  payer: BankAccount | undefined;
  /** Undefined while its amount or its bank account is. */
  scheme: SchemeName | undefined;
  /** What `execute` would refuse it for. */
  duplicate: Duplicate | undefined;
}
