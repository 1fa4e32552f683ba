import { Controller, Get, Headers, type StreamableFile } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '../../identity/caller.js';
import { Database } from '../../platform/database/database.js';
import { CSV_CONTENT, wantsCsv } from '../../platform/http/csv.js';
import { Operation } from '../../platform/http/operation.js';
import type { Page } from '../../platform/http/paging.js';
import { ValidQuery } from '../../platform/http/parameters.js';
import { exportCsv } from '../../rights/csv-export.js';
import { WithinAccounts } from '../../rights/route-rights.js';
import { HistoryQuery, HistoryView } from './history.dto.js';
import { listHistory } from './list-history.js';

type CsvRow = Omit<HistoryView, 'actor'> & Record<'actor' | 'actorType' | 'actorId', string>;

@ApiTags('History')
@Controller('api/history')
@WithinAccounts()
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
    @CurrentCaller() caller: Caller,
    @ValidQuery(HistoryQuery) query: HistoryQuery,
    @Headers('accept') accept: string = '',
  ): Promise<Page<HistoryView> | StreamableFile> {
    const db = this.database.for(caller.tenantId);
    const readPage = (paging: Partial<HistoryQuery>): Promise<Page<HistoryView>> =>
      db.snapshot((tx) => listHistory(tx, caller, { ...query, ...paging }));
    if (!wantsCsv(accept)) return readPage({});
    return exportCsv(db, caller, {
      name: 'history',
      bom: query.bom,
      columns: [
        'at',
        'actor',
        'action',
        'subject',
        'detail',
        'actorType',
        'actorId',
        'subjectName',
      ],
      readPage,
      rowOf: toCsvRow,
    });
  }
}

function toCsvRow({ actor, ...entry }: HistoryView): CsvRow {
  return { ...entry, actor: actor.name, actorType: actor.type, actorId: actor.id };
}
