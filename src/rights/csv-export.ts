import { StreamableFile } from '@nestjs/common';
import type { Queryable } from '../platform/database/statement.js';
import { type CsvExport, csvDownload } from '../platform/http/csv.js';
import type { Rights } from './rights.js';
import { withholdFrom } from './withhold.js';

interface Export<View, Row> extends Omit<CsvExport<Row>, 'readPage'> {
  readPage: CsvExport<View>['readPage'];
  rowOf: (view: View) => Row;
}

/** A whole list as CSV, with as much withheld as from its pages. */
export function exportCsv<View, Row>(
  db: Queryable,
  rights: Rights,
  list: Export<View, Row>,
): Promise<StreamableFile> {
  return csvDownload({
    ...list,
    async readPage(paging) {
      const { data, nextCursor } = await withholdFrom(db, rights, await list.readPage(paging));
      return { data: data.map(list.rowOf), nextCursor };
    },
  });
}
