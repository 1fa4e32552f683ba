import { Controller, Get } from '@nestjs/common';
import { ApiExtraModels, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../identity/caller.js';
import { Operation } from '../platform/http/operation.js';
import type { Page } from '../platform/http/paging.js';
import { ValidQuery } from '../platform/http/parameters.js';
import { EventFeed, FeedQuery } from './event-feed.js';
import { EVENT_VIEWS, EventView } from './event.view.js';

@ApiTags('Events')
@ApiExtraModels(EventView)
@Controller('api/events')
export class EventsController {
  constructor(private readonly feed: EventFeed) {}

  @Get()
  @Operation({
    summary: 'Read events, oldest first',
    description:
      'A reader that passes the last `eventId` it saw as `after` misses none and repeats none.',
    answer: [{ oneOf: EVENT_VIEWS }],
  })
  list(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(FeedQuery) query: FeedQuery,
  ): Promise<Page<EventView>> {
    return this.feed.read(tenantId, query);
  }
}
