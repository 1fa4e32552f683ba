import { Controller, Get } from '@nestjs/common';
import { ApiExtraModels, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../../../identity/caller.js';
import { Database } from '../../../platform/database/database.js';
import { Operation } from '../../../platform/http/operation.js';
import { type Page, PageQuery } from '../../../platform/http/paging.js';
import { ValidQuery } from '../../../platform/http/parameters.js';
import { pageOfConnections } from './connection-status.js';
import { ConnectionView } from './connections.views.js';
import { OutageData } from './outage-watch.js';

@ApiTags('Bank')
@Controller('api/bank/connections')
@ApiExtraModels(OutageData)
export class ConnectionsController {
  constructor(private readonly database: Database) {}

  @Get()
  @Operation({
    summary: 'List the SFTP connections to banks',
    description: 'Only the command line makes or changes one, so no API key can redirect payments.',
    answer: [ConnectionView],
  })
  list(
    @CurrentCaller() { tenantId }: Caller,
    @ValidQuery(PageQuery) query: PageQuery,
  ): Promise<Page<ConnectionView>> {
    return pageOfConnections(this.database.for(tenantId), tenantId, query);
  }
}
