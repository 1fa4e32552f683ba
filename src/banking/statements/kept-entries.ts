import { asShortId, fromBankId, fromBatchId } from '../../payments/bank-ids.js';
import { addTo } from '../../platform/group-by.js';
import type { ReportItem, ReportedEntry } from '../formats/bank-report.js';
import type { KeptEntry } from './statement-page.entity.js';

/** The booked entries by day. Most are other people's payments, of whose items only the ids are of use. */
export function entriesByDay(entries: ReportedEntry[]): Map<string, KeptEntry[]> {
  const byDay = new Map<string, KeptEntry[]>();
  for (const { booked, items } of entries) {
    if (!booked) continue;
    const { day, ...entry } = booked;
    const kept: KeptEntry = entry;
    if (items.some(mayNameOurs)) kept.items = items;
    const endToEndIds = items.flatMap(({ endToEndId }) => endToEndId ?? []);
    if (!entry.endToEndId && endToEndIds.length > 0) kept.endToEndIds = endToEndIds;
    addTo(byDay, day, kept);
  }
  return byDay;
}

function mayNameOurs({
  endToEndId,
  uetr,
  instructionId,
  batchId,
  fileMessageId,
  references = [],
}: ReportItem): boolean {
  return [endToEndId, uetr, instructionId, fileMessageId, batchId, ...references].some(
    (id) => fromBankId(id) ?? asShortId(id) ?? fromBatchId(id).fileId,
  );
}
