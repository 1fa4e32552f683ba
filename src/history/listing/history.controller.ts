import { Controller, Get, Headers, type StreamableFile } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import { TenantId } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import { CSV_CONTENT, csvDownload, wantsCsv } from '../../platform/http/csv.js';
import { Operation } from '../../platform/http/operation.js';
import type { Page } from '../../platform/http/paging.js';
import { ValidQuery } from '../../platform/http/parameters.js';
import { HistoryQuery, HistoryView } from './history.dto.js';
import { listHistory } from './list-history.js';

type CsvRow = Omit<HistoryView, 'actor'> & Record<'actor' | 'actorType' | 'actorId', string>;

@ApiTags('History')
@Controller('api/history')
export class HistoryController {
  constructor(private readonly database: Database) {}

  @Get()
  @ApiHeader({ name: 'accept', required: false })
  @Operation({
    summary: 'List who changed what',
    description: 'With `Accept: text/csv`, every matching entry is streamed as one file.',
    answer: [HistoryView],
    content: CSV_CONTENT,
  })
  list(
    @TenantId() tenantId: string,
    @ValidQuery(HistoryQuery) query: HistoryQuery,
    @Headers('accept') accept: string = '',
  ): Promise<Page<HistoryView> | StreamableFile> {
    if (!wantsCsv(accept)) return this.readPage(tenantId, query);
    return csvDownload<CsvRow>({
      name: 'history',
      columns: ['at', 'actor', 'action', 'subject', 'detail', 'actorType', 'actorId'],
      readPage: async (paging) => {
        const page = await this.readPage(tenantId, { ...query, ...paging });
        return { ...page, data: page.data.map(toCsvRow) };
      },
    });
  }

  private readPage(tenantId: string, query: HistoryQuery): Promise<Page<HistoryView>> {
    return this.database.for(tenantId).snapshot((tx) => listHistory(tx, tenantId, query));
  }
}

function toCsvRow({ actor, ...entry }: HistoryView): CsvRow {
  return { ...entry, actor: actor.name, actorType: actor.type, actorId: actor.id };
}
