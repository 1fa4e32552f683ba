import { Field } from '../platform/validation/field.js';
import { text } from '../platform/validation/rules.js';

export class ReasonDto {
  @Field(text(1000), {
    optional: true,
    description: 'Kept in the history.',
    example: 'The invoice was withdrawn',
  })
  reason?: string;
}
