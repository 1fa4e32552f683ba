import { readXml } from '../../dist/src/platform/xml/read-xml.js';

// The part of pain.001.001.09 that we write: each element's children in order, or its text.
const PARTY = 'Nm PstlAdr?';
const AGENT = 'FinInstnId';
const CHILDREN = {
  Document: 'CstmrCdtTrfInitn',
  CstmrCdtTrfInitn: 'GrpHdr PmtInf+',
  GrpHdr: 'MsgId CreDtTm NbOfTxs CtrlSum? InitgPty',
  InitgPty: 'Nm Id?',
  'InitgPty/Id': 'OrgId',
  OrgId: 'Othr',
  Othr: 'Id',
  PmtInf:
    'PmtInfId PmtMtd BtchBookg NbOfTxs CtrlSum? PmtTpInf? ReqdExctnDt Dbtr DbtrAcct DbtrAgt ChrgBr? CdtTrfTxInf+',
  PmtTpInf: 'SvcLvl LclInstrm? CtgyPurp?',
  SvcLvl: 'Cd',
  LclInstrm: 'Cd',
  CtgyPurp: 'Cd',
  ReqdExctnDt: 'Dt',
  Dbtr: PARTY,
  Cdtr: PARTY,
  PstlAdr: 'StrtNm? PstCd? TwnNm CtrySubDvsn? Ctry',
  DbtrAcct: 'Id Ccy',
  CdtrAcct: 'Id Tp?',
  'CdtrAcct/Tp': 'Cd',
  'DbtrAcct/Id': 'IBAN|Othr',
  'CdtrAcct/Id': 'IBAN|Othr',
  DbtrAgt: AGENT,
  CdtrAgt: AGENT,
  FinInstnId: 'BICFI? ClrSysMmbId? Othr?',
  ClrSysMmbId: 'ClrSysId MmbId',
  ClrSysId: 'Cd',
  CdtTrfTxInf: 'PmtId PmtTpInf? Amt ChrgBr? CdtrAgt? Cdtr CdtrAcct Purp? RmtInf?',
  PmtId: 'InstrId EndToEndId UETR?',
  Amt: 'InstdAmt',
  Purp: 'Cd',
  RmtInf: 'Ustrd|Strd',
  Strd: 'CdtrRefInf',
  CdtrRefInf: 'Tp Ref',
  Tp: 'CdOrPrtry Issr?',
  CdOrPrtry: 'Cd|Prtry',
};

const upTo = (length) => new RegExp(`^.{1,${length}}$`);
const AMOUNT = /^(?=(\.?\d){1,18}$)\d+(\.\d{1,5})?$/;
const TEXTS = {
  ...Object.fromEntries(
    [
      'MsgId',
      'PmtInfId',
      'InstrId',
      'EndToEndId',
      'MmbId',
      'TwnNm',
      'CtrySubDvsn',
      'Issr',
      'Ref',
      'Prtry',
      'Id',
    ].map((name) => [name, upTo(35)]),
  ),
  Nm: upTo(140),
  Ustrd: upTo(140),
  StrtNm: upTo(70),
  PstCd: upTo(16),
  Cd: /^[A-Z]{3,5}$/,
  Ctry: /^[A-Z]{2}$/,
  Ccy: /^[A-Z]{3}$/,
  CreDtTm: /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/,
  Dt: /^\d{4}-\d\d-\d\d$/,
  NbOfTxs: /^\d{1,15}$/,
  CtrlSum: AMOUNT,
  InstdAmt: AMOUNT,
  PmtMtd: /^TRF$/,
  BtchBookg: /^(true|false)$/,
  ChrgBr: /^(SHAR|DEBT|CRED|SLEV)$/,
  IBAN: /^[A-Z]{2}\d\d[A-Za-z\d]{1,30}$/,
  BICFI: /^[A-Z\d]{4}[A-Z]{2}[A-Z\d]{2}([A-Z\d]{3})?$/,
  UETR: /^[a-f\d]{8}-[a-f\d]{4}-4[a-f\d]{3}-[89ab][a-f\d]{3}-[a-f\d]{12}$/,
};

const patternOf = (children) =>
  new RegExp(
    `^(${children.replaceAll(' ', '<>').replace(/\w+/g, '(?:$& )').replaceAll('<>', '')})$`,
  );

function faultsIn(node, parent) {
  const path = `${parent}/${node.name}`;
  const children = CHILDREN[path] ?? CHILDREN[node.name];
  const names = node.children.map(({ name }) => `${name} `).join('');
  if (!children)
    return !names && TEXTS[node.name]?.test(node.text())
      ? []
      : [`${path}: ${names || node.text()}`];
  if (!names || !patternOf(children).test(names)) return [`${path}: ${names}`];
  return node.children.flatMap((child) => faultsIn(child, node.name));
}

/** Needs no published schema, so it guards every clone. */
export const faultsInShape = (xml) => faultsIn(readXml(Buffer.from(xml)), '');
