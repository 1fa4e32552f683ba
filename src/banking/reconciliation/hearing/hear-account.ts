import { takeTurns, unpack } from '../../../platform/threads/packed.js';
import type { ReportType } from '../../formats/bank-report.js';
import type { AccountDirectory } from '../../messages/statements/statement-accounts.js';
import type { StoredAccount } from '../../messages/store-accounts.js';
import { EntryHearing } from './entry-hearing.js';
import { hearEntry } from './hear-entries.js';
import type { Minutes } from './hear-statuses.js';
import type { Hearing } from './hearing.js';
import type { Origin } from './mention.entity.js';

/** Applies all that one message says on one account to the payments. */
export async function hearAccount(
  hearing: Hearing,
  directory: AccountDirectory,
  type: ReportType,
  stored: StoredAccount,
  minutes: Minutes,
): Promise<void> {
  const source: Origin['source'] = stored.account?.bankAccountId ? 'line' : 'strayLine';
  const named = new Map(stored.namings.map(({ place, lineId }) => [place, lineId]));
  let place = 0;
  let onAccount: Origin = { type, source };
  for (const report of stored.reports) {
    const [number, bankAccountIds] = [report.number, directory.bankAccountsMeant(report)];
    onAccount = { type, source, number, bankAccountIds };
    const hearingOf = (reference: string | undefined): EntryHearing => {
      const lineId = report.statement && (stored.newLines.get(place) ?? named.get(place));
      if (lineId) return ofLine(hearing, { type, source, number, bankAccountIds, lineId });
      // A stray has no line to explain, but what it says of a payment must not be lost.
      const isRepeat = report.statement !== undefined && !stored.strays.has(place);
      const origin: Origin = {
        type,
        source: report.statement ? 'strayLine' : type,
        number,
        bankAccountIds,
        reference,
      };
      return new EntryHearing(hearing, origin, isRepeat);
    };
    for await (const entries of unpack(report.entries)) {
      for (const { items, booked } of entries) {
        await hearEntry(hearingOf(booked?.reference), items, minutes);
        place += 1;
      }
    }
  }
  const byAdvice = stored.namings.filter((naming) => naming.place === undefined);
  for (const { lineId, items } of byAdvice) {
    const lineType = hearing.lines.get(lineId)?.type ?? type;
    await hearEntry(ofLine(hearing, { ...onAccount, type: lineType, lineId }), items);
    await takeTurns();
  }
}

function ofLine(hearing: Hearing, origin: Origin): EntryHearing {
  return new EntryHearing(hearing, origin, hearing.lines.get(origin.lineId)?.dismissed === true);
}
