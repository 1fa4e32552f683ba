import { Field } from '../http/field.js';
import { PageQuery } from '../http/paging.js';
import { uuid } from '../http/rules.js';

export class FeedQuery extends PageQuery {
  @Field(uuid, { optional: true, description: 'The last `eventId` that you handled.' })
  after?: string;
}
