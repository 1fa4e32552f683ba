import { PageQuery } from '../../platform/http/paging.js';
import { Field } from '../../platform/validation/field.js';
import { oneOf, uuid } from '../../platform/validation/rules.js';
import { type BankFile, FILE_STATUSES } from './bank-file.entity.js';

export class ListFilesQuery extends PageQuery {
  @Field(oneOf(FILE_STATUSES), { optional: true }) status?: BankFile['status'];
  @Field(uuid, { optional: true }) planId?: string;
}
