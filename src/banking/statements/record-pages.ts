import { newId } from '../../platform/database/ids.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { unpack } from '../../platform/threads/packed.js';
import type { AccountReport, BankReport, NamedAccount, PageFacts } from '../formats/bank-report.js';
import { AccountStatements } from './account-statements.js';
import { addToLineTotal } from './accounts/account-directory.js';
import type { StatementAccount } from './accounts/statement-account.entity.js';
import { type Statement, addsUp, joinPages } from './join-pages.js';
import { entriesByDay } from './kept-entries.js';
import {
  type AdviceKey,
  adviceKeyOf,
  advisedEntries,
  keepAdvised,
  nameLinesByAdvices,
} from './lines/advices.js';
import { type LineChanges, noLineChanges } from './lines/line-changes.js';
import { type NewLine, insertLines, lineOf } from './lines/line-store.js';
import { pairDays } from './lines/pair-days.js';
import { insertEntries, insertPages, lineIdsOfPages, pagesOf } from './page-store.js';
import { isOlderThanFirst, setAside } from './set-aside.js';
import type { StatementPage } from './statement-page.entity.js';
import { saveStatements } from './statement-store.js';

/** What one message says of one account. */
export interface Arrival {
  message: BankReport;
  report: AccountReport;
}

/** An account whose new pages and advices are stored, but not yet compared with what it had. */
export interface StoredPages {
  account: StatementAccount;
  /** Undefined if only advices came. */
  statements: AccountStatements | undefined;
  /** A page that has come before, in every detail, is not stored again. */
  pageOf: Map<AccountReport, { id: string; isNew: boolean; isSetAside?: true }>;
  /** The statements that are new or have grown. */
  changed: Set<Statement>;
  /** Those that are whole for the first time, once their lines are recorded. */
  received: Statement[];
  adviceKeys: AdviceKey[];
  /** The sum of the lines that were made at once, as no other statement shows their day. */
  total: bigint;
}

/** What an account's new statements and advices have made of its lines. */
export interface RecordedLines {
  account: StatementAccount;
  /** By page and day, the lines of the entries of the statements that are new or have grown. */
  lineIds: Map<string, Map<string, string[]>>;
  changes: LineChanges;
  /** The pages of those statements that add up. */
  closedPages: StatementPage[];
  /** By line, the account that it was on until just now. */
  movedFrom?: Map<string, string>;
}

/** It only adds rows, which nobody else sees yet, so the longest part of the work holds up no person. */
export async function storePages(
  tx: Transaction,
  account: StatementAccount,
  arrivals: Arrival[],
): Promise<StoredPages> {
  const hasStatement = arrivals.some(({ report }) => report.statement);
  const pages = hasStatement ? await pagesOf(tx, account.id) : [];
  const known = pages.length;
  const byDigest = new Map(pages.map((page) => [page.digest, page]));
  const pageOf: StoredPages['pageOf'] = new Map();
  for (const { message, report } of arrivals) {
    if (!report.statement) continue;
    const repeated = byDigest.get(report.statement.digest);
    const page = repeated ?? newPage(account.id, message, report, report.statement);
    if (!repeated && account.closedThrough !== null && isOlderThanFirst(page, pages)) {
      await setAside(tx, page, report);
      pageOf.set(report, { id: page.id, isNew: false, isSetAside: true });
      continue;
    }
    pageOf.set(report, { id: page.id, isNew: !repeated });
    if (!repeated) byDigest.set(page.digest, page);
    if (!repeated) pages.push(page);
  }
  insertPages(tx, pages.slice(known));

  const statements = pages.length > 0 ? new AccountStatements(pages) : undefined;
  const changed = new Set(pages.slice(known).flatMap(({ id }) => statements?.ofPage(id) ?? []));
  // A new page may take another's place in a statement of the same id, and so complete two.
  if (pages.slice(known).some(({ paging }) => paging)) {
    const before = new Set(joinPages(pages.slice(0, known)).map(({ fingerprint }) => fingerprint));
    for (const statement of statements?.ordered ?? [])
      if (!before.has(statement.fingerprint)) changed.add(statement);
  }
  const stored: StoredPages = {
    account,
    statements,
    pageOf,
    changed,
    received: [],
    adviceKeys: [],
    total: 0n,
  };
  for (const { report } of arrivals) {
    const page = pageOf.get(report);
    if (!page) await storeAdvice(tx, stored, report);
    else if (page.isNew) await storeEntries(tx, stored, page.id, report);
  }
  return stored;
}

/** Pairs the new entries with the account's lines. Hold the lock on reconciliation. */
export async function recordLines(tx: Transaction, stored: StoredPages): Promise<RecordedLines> {
  const { account, statements, changed } = stored;
  addToLineTotal(tx, account.id, stored.total);
  let changes = noLineChanges();
  if (statements && changed.size > 0) {
    const shared = statements
      .daysChangedBy(changed)
      .filter((day) => statements.showing(day).length > 1);
    changes = await pairDays(tx, account.id, statements, shared);
    stored.received = await saveStatements(tx, account.id, statements);
  }
  return recorded(tx, account, changed, {
    ...changes,
    adviceKeys: stored.adviceKeys.concat(changes.adviceKeys),
  });
}

/** Lets advices name the lines, and gathers what the later stages need. */
export async function recorded(
  tx: Transaction,
  account: StatementAccount,
  changed: Set<Statement>,
  changes: LineChanges,
): Promise<RecordedLines> {
  const pagesIn = (some: Statement[]): StatementPage[] => some.flatMap(({ pages }) => pages);
  const statements = [...new Set([...changed, ...changes.regrouped])];
  const advised = await nameLinesByAdvices(tx, account.id, changes.adviceKeys);
  const pageIds = pagesIn(statements).map(({ id }) => id);
  return {
    account,
    changes: { ...changes, reread: changes.reread.concat(advised) },
    lineIds: await lineIdsOfPages(tx, pageIds),
    closedPages: pagesIn(statements.filter(addsUp)),
  };
}

export function newPage(
  statementAccountId: string,
  { type, messageId }: BankReport,
  { number, bic, bankCode }: NamedAccount,
  facts: PageFacts,
): StatementPage {
  return {
    ...facts,
    id: newId(),
    statementAccountId,
    number,
    bic,
    bankCode,
    type,
    messageId: messageId ?? null,
    isRestated: false,
    isSetAside: false,
  };
}

async function storeEntries(
  tx: Transaction,
  stored: StoredPages,
  pageId: string,
  report: AccountReport,
): Promise<void> {
  let part = 0;
  for await (const piece of unpack(report.entries)) {
    const lines: NewLine[] = [];
    for (const [day, entries] of entriesByDay(piece)) {
      const isAlone = stored.statements?.showing(day).length === 1;
      const lineIds = entries.map((entry) => {
        const key = adviceKeyOf(entry);
        if (key) stored.adviceKeys.push(key);
        if (!isAlone) return null;
        const line = lineOf(entry, day);
        lines.push(line);
        return line.id;
      });
      insertEntries(tx, { pageId, day, part, entries, lineIds });
    }
    stored.total += await insertLines(tx, stored.account.id, lines);
    part += 1;
  }
}

async function storeAdvice(
  tx: Transaction,
  stored: StoredPages,
  report: AccountReport,
): Promise<void> {
  for await (const piece of unpack(report.entries)) {
    const advised = advisedEntries(piece);
    keepAdvised(tx, stored.account.id, advised);
    for (const { key, reference, units } of advised)
      stored.adviceKeys.push({ key, reference, units });
  }
}
