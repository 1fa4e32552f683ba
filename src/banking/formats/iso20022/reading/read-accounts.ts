import type { Money } from '../../../../money/amounts.js';
import { findAsset } from '../../../../money/assets.js';
import { Packer } from '../../../../platform/threads/packed.js';
import type { XmlNode } from '../../../../platform/xml/xml-node.js';
import {
  type AccountReport,
  type NamedAccount,
  type ReportedEntry,
  UnreadableMessage,
} from '../../bank-report.js';
import { namedAccount } from '../../named-account.js';
import { type Balance, type Pagination, StatementTally } from '../../statement-tally.js';
import { bookedEntry } from './booked-entry.js';
import { dayAt, signedMoney } from './camt-values.js';
import { shortened } from '../../bank-text.js';
import { codeAt } from './report-fields.js';
import { entryItems } from './statement-items.js';

const BALANCE_ROLES: Partial<Record<string, Balance['role']>> = {
  OPBD: 'opening',
  PRCD: 'previousClosing',
  CLBD: 'closing',
  ITBD: 'interim',
};
const MAX_NAME_LENGTH = 255;

interface Part {
  entries: Packer<ReportedEntry>;
  tally: StatementTally;
}

/** Reads camt.052, camt.053 and camt.054. */
export function readAccounts(message: XmlNode): AccountReport[] {
  return ['Stmt', 'Rpt', 'Ntfctn'].flatMap((name) =>
    message
      .all(name)
      .flatMap((node, index) => new AccountReader(message, node, `${name} ${index + 1}`).read()),
  );
}

/** Reads one `Stmt`, `Rpt` or `Ntfctn`. Currencies are never added up, so each gets a report of its own. */
class AccountReader {
  private readonly parts = new Map<string | undefined, Part>();
  private readonly balances: XmlNode[];
  private readonly pagination: Pagination | undefined;
  private readonly account: NamedAccount;
  private readonly isStatement: boolean;
  private readonly statedAsset: string | undefined;
  private readonly usualAsset: string | undefined;
  private readonly day: string;

  constructor(
    message: XmlNode,
    private readonly node: XmlNode,
    private readonly place: string,
  ) {
    this.balances = node.all('Bal');
    this.pagination = paginationOf(message, node);
    this.account = accountOf(node);
    const closing = this.balances.findLast((balance) => codeOf(balance) === 'CLBD');
    const isClosedOrPaged = (closing ?? this.pagination) !== undefined;
    this.isStatement = node.name === 'Stmt' || (node.name === 'Rpt' && isClosedOrPaged);
    this.statedAsset = findAsset(codeAt(node, 'Acct/Ccy'))?.code;
    const currency = (node.first('Bal/Amt') ?? node.first('Ntry/Amt'))?.attribute('Ccy');
    this.usualAsset = this.statedAsset ?? findAsset(currency?.toUpperCase())?.code;
    const interim = this.pagination && this.balances.findLast((one) => codeOf(one) === 'ITBD');
    this.day =
      dayAt(closing ?? interim, 'Dt') ??
      dayAt(node, 'FrToDt/ToDtTm', 'CreDtTm') ??
      dayAt(message, 'GrpHdr/CreDtTm') ??
      new Date().toISOString().slice(0, 10);
  }

  read(): AccountReport[] {
    const { node, isStatement } = this;
    if (isStatement) this.balances.forEach((balance, index) => this.readBalance(balance, index));
    node.all('Ntry').forEach((entry, index) => this.readEntry(entry, index));
    if (isStatement && this.parts.size === 0 && this.usualAsset) this.part(this.usualAsset);

    const number = node.text('ElctrncSeqNb') ?? node.text('LglSeqNb') ?? '';
    const heading = {
      name: shortened(node.text('Id') ?? '', MAX_NAME_LENGTH),
      day: this.day,
      order: [node.text('CreDtTm') ?? '', number.padStart(18, '0')],
      pagination: this.pagination,
    };
    return [...this.parts].map(([asset, part]) => {
      const entries = part.entries.finish();
      return {
        ...this.account,
        asset,
        isAssetStated: asset !== undefined && asset === this.statedAsset,
        entries,
        statement: isStatement && asset ? part.tally.facts(heading, entries) : undefined,
      };
    });
  }

  private readBalance(balance: XmlNode, index: number): void {
    const code = codeOf(balance);
    const role = BALANCE_ROLES[code];
    if (!role || (role === 'interim' && !this.pagination)) return;
    const money = signedMoney(balance, this.usualAsset);
    if (typeof money === 'string') throw this.unreadable(`Bal ${index + 1}`, money);
    this.part(money.asset).tally.addBalance({
      role,
      isInterim: role === 'interim' || codeAt(balance, 'Tp/SubTp/Cd') === 'INTM',
      units: money.units,
      day: dayAt(balance, 'Dt'),
    });
  }

  private readEntry(entry: XmlNode, index: number): void {
    const written = codeAt(entry, 'Sts/Cd') ?? codeAt(entry, 'Sts/Prtry') ?? codeAt(entry, 'Sts');
    // What stands in a statement with no status is part of its balance.
    const status = written ?? (this.isStatement ? 'BOOK' : undefined);
    const ownDay = dayAt(entry, 'BookgDt', 'ValDt');
    const items = entryItems(entry, { status, day: ownDay, currency: this.usualAsset });
    const money: Money | string | undefined =
      status === 'BOOK' ? signedMoney(entry, this.usualAsset) : undefined;
    if (typeof money === 'object') {
      const booked = bookedEntry(entry, {
        units: money.units,
        day: ownDay ?? this.day,
        items,
        ownNumber: this.account.number,
      });
      const { entries, tally } = this.part(money.asset);
      if (this.isStatement) tally.addLine(booked);
      return entries.add({ items, booked });
    }
    // An advice makes no line, so any number will do for it: a doubtful one flags its payment.
    const hasNumber = items.some(({ amount }) => /^-?[\d.]+$/.test(amount?.value ?? ''));
    if (money && (this.isStatement || !hasNumber))
      throw this.unreadable(`Ntry ${index + 1}`, money);
    this.part(this.usualAsset).entries.add({ items });
  }

  private part(asset: string | undefined): Part {
    const part = this.parts.get(asset) ?? { entries: new Packer(), tally: new StatementTally() };
    this.parts.set(asset, part);
    return part;
  }

  private unreadable(element: string, fault: string): UnreadableMessage {
    return new UnreadableMessage(
      `has no readable amount in ${element} of ${this.place}: it ${fault}`,
    );
  }
}

function accountOf(report: XmlNode): NamedAccount {
  const written = ['IBAN', 'Othr/Id', 'PrtryAcct/Id', 'BBAN'].map((path) =>
    report.text(`Acct/Id/${path}`),
  );
  const bank = report.first('Acct/Svcr/FinInstnId');
  return namedAccount(written.find(Boolean) ?? '', {
    bic: bank?.text('BICFI') ?? bank?.text('BIC'),
    code: bank?.text('ClrSysMmbId/MmbId'),
  });
}

/** Undefined for an only page. */
function paginationOf(message: XmlNode, report: XmlNode): Pagination | undefined {
  const own = report.first('StmtPgntn') ?? report.first('RptPgntn');
  const node = own ?? message.first('GrpHdr/MsgPgntn');
  const written = node?.text('PgNb') ?? '';
  if (!/^\d{1,9}$/.test(written)) return undefined;
  const number = Number(written);
  const isLast = !['FALSE', '0', 'NO'].includes(codeAt(node, 'LastPgInd') ?? '');
  return number <= 1 && isLast ? undefined : { number, isLast, isOfMessage: !own };
}

/** The first version of the schemas has no `CdOrPrtry`. */
function codeOf(balance: XmlNode): string {
  const type = balance.first('Tp/CdOrPrtry') ?? balance.first('Tp');
  return codeAt(type, 'Cd') ?? codeAt(type, 'Prtry') ?? '';
}
