// One account's pages and lines, worked out by the product's pure code.
import { AccountStatements, daysOf } from '../../dist/src/banking/statements/account-statements.js';
import { addsUp } from '../../dist/src/banking/statements/join-pages.js';
import {
  adviceKeyOf,
  advisedEntries,
  pairAdvices,
} from '../../dist/src/banking/statements/lines/advices.js';
import { noLineChanges } from '../../dist/src/banking/statements/lines/line-changes.js';
import { wordsOf } from '../../dist/src/banking/statements/lines/line-details.js';
import { pairDay } from '../../dist/src/banking/statements/lines/pair-days.js';
import { entriesByDay } from '../../dist/src/banking/statements/kept-entries.js';
import { newPage } from '../../dist/src/banking/statements/record-pages.js';
import { startOf } from '../../dist/src/banking/statements/statement-order.js';

export const ACCOUNT = 'account';
const LINE = {
  statementAccountId: ACCOUNT,
  bankAccountId: ACCOUNT,
  dismissed: false,
  byHand: false,
  fundings: 0,
};

export class LinesInMemory {
  lines = new Map();
  pages = [];
  rows = [];
  advices = [];
  statements = new AccountStatements([]);

  /** For a message of at most one account. */
  async record(message, isKept) {
    const [report, changes] = [message.accounts[0], noLineChanges()];
    const entries = report?.entries.pieces.flatMap((piece) => JSON.parse(String(piece))) ?? [];
    const isNewPage =
      report?.statement && !this.pages.some(({ digest }) => digest === report.statement.digest);
    const page = isNewPage
      ? await this.addPage(message, report, entries, changes, isKept)
      : undefined;
    if (report && !report.statement) {
      const advised = advisedEntries(entries);
      this.advices.push(
        ...advised.filter(
          (one) => !this.advices.some(({ key, ids }) => key === one.key && ids === one.ids),
        ),
      );
      changes.adviceKeys.push(...advised);
    }
    this.nameByAdvices(changes);

    const closed = [this.statements.ofPage(page?.id) ?? [], ...changes.regrouped]
      .flat()
      .filter(addsUp);
    return {
      changes,
      lineIds: new Map(this.rowsOf(page ? [page] : []).map(({ day, lineIds }) => [day, lineIds])),
      closedEntries: this.rowsOf(closed.flatMap(({ pages }) => pages)).flatMap((row) =>
        row.entries.map((entry, index) => ({ entry, lineId: row.lineIds[index] })),
      ),
    };
  }

  totals() {
    const { listed, ordered } = this.statements;
    const linesOf = (some) =>
      this.rowsOf(some.flatMap(({ pages }) => pages)).flatMap(({ lineIds }) => lineIds);
    const shown = linesOf(ordered.filter(({ closing }) => closing !== null));
    return {
      bank: Number(listed.findLast(({ closing }) => closing !== null).closing) / 100,
      awaitsPages: linesOf(listed.filter(({ awaitsPages }) => awaitsPages)).some(
        (id) => !shown.includes(id),
      ),
    };
  }

  rowsOf = (pages) => this.rows.filter(({ pageId }) => pages.some(({ id }) => id === pageId));

  async addPage(message, report, entries, changes, isKept) {
    const page = newPage(ACCOUNT, message, report, report.statement);
    for (const [day, ofDay] of entriesByDay(entries)) {
      this.rows.push({
        pageId: page.id,
        day,
        part: 0,
        entries: ofDay,
        lineIds: ofDay.map(() => null),
      });
      changes.adviceKeys.push(...ofDay.flatMap((entry) => adviceKeyOf(entry) ?? []));
    }
    this.statements = new AccountStatements((this.pages = [...this.pages, page]));
    const statement = this.statements.ofPage(page.id);
    for (const day of new Set([
      ...daysOf(statement),
      ...this.statements.daysChangedBy(new Set([statement])),
    ])) {
      const known = [...this.lines.values()].filter(
        ({ kind, bookedOn }) => kind === 'entry' && bookedOn === day,
      );
      const rows = this.rows.filter((row) => row.day === day);
      const lines = known.map((line) => ({ ...line, isKept: isKept(line) }));
      for (const [row, lineIds] of await pairDay(day, this.statements, rows, lines, changes))
        row.lineIds = lineIds;
    }
    for (const { day, units, ...line } of changes.added)
      this.lines.set(line.id, { ...LINE, ...line, kind: 'entry', bookedOn: day, amount: units });
    for (const details of changes.described) Object.assign(this.lines.get(details.id), details);

    const { earliest } = this.statements;
    if (earliest)
      this.lines.set(ACCOUNT, {
        ...LINE,
        id: ACCOUNT,
        kind: 'opening',
        bookedOn: startOf(earliest),
        amount: earliest.opening,
      });
    return page;
  }

  nameByAdvices(changes) {
    for (const { key, reference, units } of changes.adviceKeys) {
      const lines = [...this.lines.values()].filter(
        (line) =>
          line.amount === units &&
          wordsOf(line).includes(reference) &&
          !changes.repeats.includes(line.id),
      );
      for (const named of pairAdvices(
        this.advices.filter((advice) => advice.key === key),
        lines,
      )) {
        const line = this.lines.get(named.lineId);
        Object.assign(line, { ids: named.ids, endToEndId: line.endToEndId ?? named.endToEndId });
        changes.reread.push(named);
      }
    }
  }
}
