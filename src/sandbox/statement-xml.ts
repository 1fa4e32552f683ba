import { create } from 'xmlbuilder2';
import { formatUnits } from '../money/amounts.js';

export interface StatementEntry {
  /** Negative for a debit. */
  units: bigint;
  reference: string;
  /** The statement's own, if left out. */
  day?: string;
  endToEndId?: string;
  party?: string;
  text?: string;
  /** The reason's code, for a credit that is a return. */
  returnedFor?: string;
}

export interface SimulatedStatement {
  messageId: string;
  number: string;
  asset: string;
  day: string;
  opening: bigint;
  entries: StatementEntry[];
}

/** Any message of the simulated bank's, which says that it is one. */
export function simulatedMessage(type: string, content: object): string {
  const Document = { '@xmlns': `urn:iso:std:iso:20022:tech:xsd:${type}`, ...content };
  return create(
    { version: '1.0', encoding: 'UTF-8' },
    { '!': ' From a simulated bank. No real money moved. ', Document },
  ).end();
}

/** A camt.053 that adds up. */
export function writeStatement({
  messageId,
  number,
  asset,
  day,
  opening,
  entries,
}: SimulatedStatement): string {
  const closing = entries.reduce((sum, { units }) => sum + units, opening);
  const balance = (Cd: string, units: bigint, Dt: string): object => ({
    Tp: { CdOrPrtry: { Cd } },
    ...signed(units, asset),
    Dt: { Dt },
  });
  const Stmt = {
    Id: messageId,
    Acct: {
      Id: /^[A-Z]{2}\d\d/.test(number) ? { IBAN: number } : { Othr: { Id: number } },
      Ccy: asset,
    },
    Bal: [balance('OPBD', opening, entries[0]?.day ?? day), balance('CLBD', closing, day)],
    Ntry: entries.map((entry) => entryOf(entry, asset, entry.day ?? day)),
  };
  const GrpHdr = { MsgId: messageId, CreDtTm: new Date().toISOString() };
  return simulatedMessage('camt.053.001.08', { BkToCstmrStmt: { GrpHdr, Stmt } });
}

function entryOf(entry: StatementEntry, asset: string, day: string): object {
  const { units, reference, endToEndId, party, text, returnedFor } = entry;
  const TxDtls = {
    Refs: { EndToEndId: endToEndId ?? 'NOTPROVIDED' },
    RltdPties: party && { [units < 0n || returnedFor ? 'Cdtr' : 'Dbtr']: { Pty: { Nm: party } } },
    RmtInf: text && { Ustrd: text },
    RtrInf: returnedFor && { Rsn: { Cd: returnedFor } },
  };
  return {
    ...signed(units, asset),
    Sts: { Cd: 'BOOK' },
    BookgDt: { Dt: day },
    AcctSvcrRef: reference,
    BkTxCd: {},
    NtryDtls: { TxDtls },
  };
}

function signed(units: bigint, asset: string): object {
  const isDebit = units < 0n;
  return {
    Amt: { '@Ccy': asset, '#': formatUnits(isDebit ? -units : units, asset) },
    CdtDbtInd: isDebit ? 'DBIT' : 'CRDT',
  };
}
