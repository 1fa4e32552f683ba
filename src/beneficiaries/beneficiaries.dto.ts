import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Actor } from '../history/actor.js';
import { findActors } from '../identity/actors.js';
import { CodeField } from '../ledger/code-field.js';
import { BeneficiaryDto } from '../parties/party.dto.js';
import { BeneficiaryView } from '../payments/payments.views.js';
import type { Queryable } from '../platform/database/statement.js';
import { NULLABLE_TEXT, TIME } from '../platform/http/operation.js';
import { PageQuery } from '../platform/http/paging.js';
import { VersionField, versionOf } from '../platform/http/version.js';
import { Field } from '../platform/validation/field.js';
import { oneOf, text } from '../platform/validation/rules.js';
import { BENEFICIARY_STATUSES, Beneficiary, type BeneficiaryStatus } from './beneficiary.entity.js';

const note = text(1000);

export class AddBeneficiaryDto extends BeneficiaryDto {
  @CodeField()
  code?: string;
}

export class BeneficiaryNoteDto {
  @Field(note, {
    description: 'How it was confirmed, or why it is blocked.',
    example: 'Called back on the number in the contract',
  })
  note!: string;
}

export class VerifyBeneficiaryDto extends BeneficiaryNoteDto {
  @VersionField('the beneficiary') version?: string;
}

export class DeleteBeneficiaryDto {
  @Field(note, { optional: true }) note?: string;
}

export class BeneficiariesQuery extends PageQuery {
  @Field(text(255), { optional: true, description: 'Part of a name, an account or a code.' })
  q?: string;
  @Field(oneOf(BENEFICIARY_STATUSES), { optional: true }) status?: BeneficiaryStatus;
}

export class RegisteredView extends BeneficiaryView {
  @ApiProperty() beneficiaryId!: string;
  @ApiProperty(NULLABLE_TEXT) code!: string | null;
  @ApiProperty({ type: String, enum: BENEFICIARY_STATUSES }) status!: BeneficiaryStatus;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'How it was verified, or why it was blocked.' })
  note!: string | null;
  @ApiProperty({ type: Actor }) createdBy!: Actor;
  @ApiPropertyOptional({
    type: Actor,
    description:
      'Who counts as having added it too: the owner of the API key, or the maker of the plan that it came from.',
  })
  ownedBy?: Actor;
  @ApiProperty(TIME) createdAt!: Date;
  @ApiProperty({ description: 'Covers its status and note.' }) version!: string;
}

export class PayeeView {
  @ApiProperty({ description: 'The index of the `pay` step.' }) step!: number;
  @ApiProperty({ ...NULLABLE_TEXT, description: 'The entry at its account, if there is one.' })
  beneficiaryId!: string | null;
  @ApiProperty({ ...NULLABLE_TEXT, enum: [...BENEFICIARY_STATUSES, null] })
  status!: BeneficiaryStatus | null;
  @ApiProperty({ description: "That entry has the step's name." }) sameName!: boolean;
}

export class AddedPayeesView {
  @ApiProperty({ description: 'How many accounts were new to the register.' }) added!: number;
}

export function versionOfEntry({
  id,
  status,
  note,
}: Pick<Beneficiary, 'id' | 'status' | 'note'>): string {
  return versionOf([id, status, note]);
}

export async function viewBeneficiaries(
  db: Queryable,
  entries: Beneficiary[],
): Promise<(entry: Beneficiary) => RegisteredView> {
  const actorOf = await findActors(
    db,
    entries.flatMap(({ createdBy, ownedBy }) => [createdBy, ownedBy ?? createdBy]),
  );
  return ({ id, party, code, status, note, createdBy, ownedBy, createdAt }) => ({
    beneficiaryId: id,
    ...party,
    code,
    status,
    note,
    createdBy: actorOf(createdBy),
    ownedBy: ownedBy === null ? undefined : actorOf(ownedBy),
    createdAt,
    version: versionOfEntry({ id, status, note }),
  });
}
