import { Field } from '../http/field.js';
import { faultInText, lowerCased, stringRule } from '../http/rules.js';

export class ExecuteDto {
  @Field(stringRule(lowerCased, (hash) => faultInText(hash, 255)), {
    optional: true,
    description: 'The `planHash` that was approved. Execution is refused if the plan has another.',
  })
  planHash?: string;
}
