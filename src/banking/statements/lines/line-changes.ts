import { newId } from '../../../platform/database/ids.js';
import { takeTurns } from '../../../platform/threads/packed.js';
import type { ReportItem } from '../../formats/bank-report.js';
import type { Statement } from '../join-pages.js';
import type { KeptEntry } from '../statement-page.entity.js';
import { type AdviceKey, adviceKeyOf } from './advices.js';
import { type LineDetails, detailsOf, hasDetails } from './line-details.js';
import type { NewLine } from './line-store.js';
import type { Pairing } from './pair-entries.js';

/** What a line says of payments, where no entry of the message in hand says it. */
export interface LineItems {
  lineId: string;
  items: ReportItem[];
}

/** What pairing has done to an account's lines, for the stages after it. */
export interface LineChanges {
  added: NewLine[];
  described: (LineDetails & { id: string })[];
  /** They repeat another line, and are to go. */
  repeats: string[];
  /** An entry has left each of these, so what they have said of payments is taken back. */
  shrunk: string[];
  /** Of the earlier entries that are in those or have another line now, and of advices that have named a line. */
  reread: LineItems[];
  /** Of entries whose lines an advice may name. */
  adviceKeys: AdviceKey[];
  /** The statements of those earlier entries. */
  regrouped: Set<Statement>;
  dismissed: Set<string>;
}

export function noLineChanges(): LineChanges {
  return {
    added: [],
    described: [],
    repeats: [],
    shrunk: [],
    reread: [],
    adviceKeys: [],
    regrouped: new Set(),
    dismissed: new Set(),
  };
}

/** Gives each of a day's entries its line, and adds what that changes to `changes`. */
export async function applyPairing(
  day: string,
  { lines, repeats }: Pairing,
  known: ReadonlyMap<string, LineDetails>,
  changes: LineChanges,
): Promise<void> {
  for (const { id } of repeats) changes.repeats.push(id);
  const left = new Set(
    lines.flatMap(({ entries, line }) =>
      entries.flatMap(({ lineId }) => (lineId === line?.id ? [] : lineId)),
    ),
  );
  for (const { entries, line } of lines) {
    const id = line?.id ?? newId();
    const hasLostEntries = left.has(id);
    const changed = entries.filter(({ lineId }) => hasLostEntries || lineId !== id);
    if (line?.dismissed) changes.dismissed.add(id);
    if (changed.length === 0) continue;
    await takeTurns();

    const [before, told] = [known.get(id), entries.map(({ entry }) => entry)];
    const details = detailsOf(before && !hasLostEntries ? [before, ...told] : told);
    if (!before) changes.added.push({ ...details, id, day, units: told[0]?.units ?? '0' });
    else if (!hasDetails(before, details)) changes.described.push(Object.assign(details, { id }));

    if (hasLostEntries) changes.shrunk.push(id);
    for (const moved of changed) {
      if (moved.lineId !== null) {
        readAgain(changes, id, moved.entry);
        changes.regrouped.add(moved.part.statement);
      }
      moved.lineId = id;
    }
  }
}

/** For an entry that came with an earlier message. */
export function readAgain(changes: LineChanges, lineId: string, entry: KeptEntry): void {
  const key = adviceKeyOf(entry);
  if (key) changes.adviceKeys.push(key);
  if (entry.items) changes.reread.push({ lineId, items: entry.items });
}
