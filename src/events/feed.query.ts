import { PageQuery } from '../platform/http/paging.js';
import { Field } from '../platform/validation/field.js';
import { uuid } from '../platform/validation/rules.js';

export class FeedQuery extends PageQuery {
  @Field(uuid, { optional: true, description: 'The last `eventId` that you handled.' })
  after?: string;
}
