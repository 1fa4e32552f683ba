import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { formatUnits } from '../../money/amounts.js';
import { AddressDto } from '../../parties/party.dto.js';
import type { Address } from '../../parties/party.js';
import { NULLABLE_TEXT, TIME } from '../../platform/http/operation.js';
import { versionOf } from '../../platform/http/version.js';
import type { BankAccount } from './bank-account.entity.js';
import type { ListedBankAccount } from './bank-accounts.js';
import { CALENDARS, type Calendar } from './working-days.js';

export class BankAccountView {
  @ApiProperty() asset!: string;
  @ApiProperty() name!: string;
  @ApiPropertyOptional() IBAN?: string;
  @ApiPropertyOptional() accountNumber?: string;
  @ApiPropertyOptional() BIC?: string;
  @ApiProperty() bankAccountId!: string;
}

export class BankAccountDetailsView extends BankAccountView {
  @ApiPropertyOptional() sortCode?: string;
  @ApiPropertyOptional() routingNumber?: string;
  @ApiPropertyOptional({ type: AddressDto }) address?: Address;
  @ApiPropertyOptional() initiatorId?: string;
  @ApiProperty(NULLABLE_TEXT) label!: string | null;
  @ApiProperty({ type: [String], description: 'The ledger accounts that it lists.' })
  accounts!: string[];
  @ApiProperty({ description: 'It pays for the ledger accounts that no bank account lists.' })
  isDefault!: boolean;
  @ApiProperty({
    ...NULLABLE_TEXT,
    description: 'The name of the connection that carries its files.',
  })
  connection!: string | null;
  @ApiProperty() timeZone!: string;
  @ApiProperty({ type: String, enum: CALENDARS }) calendar!: Calendar;
  @ApiProperty(NULLABLE_TEXT) overdraft!: string | null;
  @ApiProperty({
    ...NULLABLE_TEXT,
    format: 'date',
    description: 'The last day whose journal is closed.',
  })
  closedThrough!: string | null;
  @ApiProperty(TIME) createdAt!: string;
  @ApiProperty({ description: 'Covers all its fields.' }) version!: string;
}

export function viewBriefly({ id, asset, holder }: BankAccount): BankAccountView {
  const { name, IBAN, accountNumber, BIC } = holder;
  return { asset, name, IBAN, accountNumber, BIC, bankAccountId: id };
}

export function viewBankAccount(bankAccount: ListedBankAccount): BankAccountDetailsView {
  const fields = viewFields(bankAccount);
  return { ...fields, version: versionOf([fields]) };
}

export function viewFields(
  bankAccount: ListedBankAccount,
): Omit<BankAccountDetailsView, 'version'> {
  const { id, asset, holder, label, accounts, isDefault, connection, createdAt } = bankAccount;
  return {
    bankAccountId: id,
    asset,
    ...holder,
    label,
    accounts,
    isDefault,
    connection,
    timeZone: bankAccount.timeZone,
    calendar: bankAccount.calendar,
    overdraft: bankAccount.overdraft && formatUnits(bankAccount.overdraft, asset),
    closedThrough: bankAccount.closedThrough,
    createdAt: createdAt.toISOString(),
  };
}
