import { CodeField } from '../../ledger/code-field.js';
import { MAX_PAYOUT_DIGITS } from '../../money/amounts.js';
import { amountOf, payableCurrency } from '../../money/money-rules.js';
import { bankText, creditorReference, purposeCode } from '../../parties/bank-field-rules.js';
import { isQrIban } from '../../parties/iban.js';
import { BeneficiaryDto } from '../../parties/party.dto.js';
import { TEXT_ROOM } from '../../parties/sepa-text.js';
import {
  CHARGE_BEARERS,
  type ChargeBearer,
  PRIORITIES,
  type Priority,
} from '../../payments/instruction.js';
import type { Fault } from '../../platform/errors/refusal.js';
import { type Dto, Field } from '../../platform/validation/field.js';
import { nested } from '../../platform/validation/read-dto.js';
import {
  compacted,
  oneOf,
  stringRule,
  text,
  wholeNumber,
} from '../../platform/validation/rules.js';
import { type StepAmount, stepAmountOf } from './step-amount.js';

const MAX_SPREADSHEET_ROW = 10_000_000;
const QR_BILL_CURRENCIES = ['CHF', 'EUR'];

const chargeBearer = stringRule(
  compacted,
  (code) =>
    CHARGE_BEARERS.some((bearer) => bearer === code)
      ? undefined
      : `must be one of ${CHARGE_BEARERS.join(', ')}`,
  { enum: [...CHARGE_BEARERS] },
);

/** No optional field has a default, so a plan that leaves one out has the same hash in every version. */
export class PayStep implements Dto {
  @Field(oneOf(['pay'])) type!: 'pay';
  @Field(payableCurrency) asset!: string;
  @Field(stepAmountOf('asset', MAX_PAYOUT_DIGITS)) amount!: StepAmount;
  @Field(payableCurrency, {
    optional: true,
    description: 'The currency of the bank account that pays, if it is another. The bank converts.',
  })
  fromAsset?: string;
  @Field(amountOf('fromAsset'), {
    optional: true,
    description: 'The most that may be reserved in `fromAsset`.',
  })
  maxSpend?: string;
  @Field(nested(BeneficiaryDto)) beneficiary!: BeneficiaryDto;

  @Field(bankText(TEXT_ROOM.remittance), {
    optional: true,
    description: "Shown on the beneficiary's statement.",
  })
  remittance?: string;

  @Field(creditorReference, {
    optional: true,
    description: 'An RF, Swiss QR or Belgian reference, in place of `remittance`.',
  })
  creditorReference?: string;

  @Field(text(255), {
    optional: true,
    description:
      'Your own id of what this pays. An account is paid once under it. The bank does not get it.',
  })
  reference?: string;

  @CodeField() code?: string;

  @Field(purposeCode, { optional: true }) purpose?: string;

  @Field(oneOf(PRIORITIES), { optional: true, description: '`normal` if left out.' })
  priority?: Priority;

  @Field(chargeBearer, {
    optional: true,
    description:
      "Who pays the banks' charges: both (`SHAR`), the payer (`DEBT`) or the payee (`CRED`).",
  })
  chargeBearer?: ChargeBearer;

  @Field(wholeNumber(1, MAX_SPREADSHEET_ROW), {
    optional: true,
    description: 'Its row in a spreadsheet, for people to find it by.',
  })
  row?: number;

  faultsBetweenFields(): Fault[] {
    const faults = faultsInQrBill(this);
    if (this.remittance !== undefined && this.creditorReference !== undefined) {
      faults.push({
        path: 'creditorReference',
        message: 'must be left out when there is a remittance, as banks carry only one',
      });
    }
    if (this.maxSpend !== undefined && !isConverting(this))
      faults.push({ path: 'maxSpend', message: 'goes with a fromAsset that differs from asset' });
    return faults;
  }
}

export function isConverting({ asset, fromAsset = asset }: PayStep): boolean {
  return fromAsset !== asset;
}

/** A QR-IBAN and a QR reference each need the other. The step's fields may be invalid. */
export function faultsInQrBill(step: PayStep): Fault[] {
  const hasQrReference =
    typeof step.creditorReference === 'string' && /^\d{27}$/.test(step.creditorReference);
  const iban: unknown = (step.beneficiary as BeneficiaryDto | undefined)?.IBAN;
  const hasQrIban = typeof iban === 'string' && isQrIban(iban);
  if (hasQrIban !== hasQrReference) {
    const message = hasQrIban
      ? "must be the bill's QR reference of 27 digits, as the IBAN is a QR-IBAN"
      : "is a QR reference, which needs the bill's QR-IBAN as the beneficiary's IBAN";
    return [{ path: 'creditorReference', message }];
  }
  if (!hasQrIban || QR_BILL_CURRENCIES.includes(step.asset)) return [];
  return [{ path: 'asset', message: 'must be CHF or EUR, as the IBAN is a QR-IBAN' }];
}
