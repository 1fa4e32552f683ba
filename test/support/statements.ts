import assert from 'node:assert/strict';
import { randomInt, randomUUID } from 'node:crypto';
import { textsIn } from './bank-messages.ts';
import { balances, execute, listAll, ok, openAccount } from './requests.ts';

const tag = (name, content) => (content ? `<${name}>${content}</${name}>` : '');
export const cents = (amount) => Math.round(Number(amount) * 100);
export const march = (day) => `2026-03-${String(day).padStart(2, '0')}`;
const signed = (amount) =>
  `<Amt Ccy="EUR">${Math.abs(amount).toFixed(2)}</Amt>${tag('CdtDbtInd', amount < 0 ? 'DBIT' : 'CRDT')}`;

function transactionXml(
  { id, part, instructed, instructedIn = 'EUR', party, iban, text, isReturn },
  isDebit,
) {
  const role = isDebit ? 'Cdtr' : 'Dbtr';
  return tag(
    'TxDtls',
    [
      tag('Refs', tag('EndToEndId', id)),
      part && signed(part),
      tag(
        'AmtDtls',
        tag('InstdAmt', instructed && `<Amt Ccy="${instructedIn}">${instructed}</Amt>`),
      ),
      tag(
        'RltdPties',
        tag(role, tag('Nm', party)) + tag(`${role}Acct`, tag('Id', tag('IBAN', iban))),
      ),
      tag('RmtInf', tag('Ustrd', text)),
      isReturn && tag('RtrInf', tag('Rsn', tag('Cd', 'AC04'))),
    ]
      .filter(Boolean)
      .join(''),
  );
}

/** `amount` is a signed number of euros. `ref` is the bank's, and `id`, `batchId` and `fileId` are ours. */
export function entryXml({ amount, ref, on, batchId, fileId, details, isReversal, ...only }, day) {
  const batch = tag('Btch', tag('MsgId', fileId) + tag('PmtInfId', batchId));
  const transactions = (details ?? [only]).map((one) => transactionXml(one, amount < 0));
  return tag(
    'Ntry',
    [
      signed(amount),
      tag('RvslInd', isReversal && 'true'),
      tag('Sts', 'BOOK'),
      tag('BookgDt', tag('Dt', march(on ?? day))),
      tag('AcctSvcrRef', ref),
      tag('NtryDtls', batch + transactions.join('')),
    ].join(''),
  );
}

const accountXml = ({ IBAN, accountNumber }) =>
  tag(
    'Acct',
    tag('Id', tag('IBAN', IBAN) + tag('Othr', tag('Id', accountNumber))) + tag('Ccy', 'EUR'),
  );
const camt = (root, content) =>
  tag('Document', tag(root, tag('GrpHdr', tag('MsgId', randomUUID())) + content));

/** The statement of a day in March. It adds up, unless it is given a `closing`; null leaves a balance out. */
export function statement(
  bank,
  day,
  opening,
  entries,
  { closing, root = ['BkToCstmrStmt', 'Stmt'] } = {},
) {
  const balance = (code, amount, on) =>
    amount === null
      ? ''
      : tag(
          'Bal',
          tag('Tp', tag('CdOrPrtry', tag('Cd', code))) +
            signed(amount) +
            tag('Dt', tag('Dt', march(on))),
        );
  const end = entries.reduce((sum, { amount }) => sum + cents(amount), cents(opening)) / 100;
  return camt(
    root[0],
    tag(
      root[1],
      [
        accountXml(bank),
        balance('OPBD', opening, entries[0]?.on ?? day),
        balance('CLBD', closing === undefined ? end : closing, day),
        ...entries.map((entry) => entryXml(entry, day)),
      ].join(''),
    ),
  );
}

/** The `root` of a camt.052. */
export const REPORT = ['BkToCstmrAcctRpt', 'Rpt'];

/** Makes a statement one page of a longer one, with interim balances between the pages. */
export const paged = (xml, name, number, isLast) =>
  xml
    .replace(
      '</GrpHdr>',
      `${tag('MsgPgntn', tag('PgNb', number) + tag('LastPgInd', String(isLast)))}$&`,
    )
    .replace('<Acct>', `${tag('Id', name)}$&`)
    .replace('OPBD', number === 1 ? 'OPBD' : 'ITBD')
    .replace('CLBD', isLast ? 'CLBD' : 'ITBD');

export const advice = (bank, day, entries) =>
  camt(
    'BkToCstmrDbtCdtNtfctn',
    tag('Ntfctn', accountXml(bank) + entries.map((entry) => entryXml(entry, day)).join('')),
  );

export function newIban() {
  const number = `50010517${String(randomInt(1e10)).padStart(10, '0')}`;
  return `DE${String(98n - (BigInt(`${number}131400`) % 97n)).padStart(2, '0')}${number}`;
}

/** A ledger account that holds `funds` euros, kept at a bank account of its own. */
export async function company(api, funds?, number = { IBAN: newIban() }) {
  const account = await openAccount(api, funds ? { EUR: String(funds) } : {});
  const fields = { asset: 'EUR', name: 'Example GmbH', ...number, accounts: [account] };
  const { bankAccountId } = ok(await api.post('/api/bank-accounts', fields), 201);
  const path = `/api/bank-accounts/${bankAccountId}`;
  const bank = {
    ...number,
    account,
    bankAccountId,
    path,
    lines: (query = '') => listAll(api, `/api/bank/lines?bankAccountId=${bankAccountId}${query}`),
    open: async () =>
      (await bank.lines('&open=true')).map(({ open }) => Number(open)).sort((a, b) => a - b),
    line: async (ref) => (await bank.lines()).find(({ bankReference }) => bankReference === ref),
    statements: () => listAll(api, `/api/bank/statements?bankAccountId=${bankAccountId}`),
    outstanding: () => listAll(api, `${path}/outstanding`, 7),
    available: async () => Number((await balances(api, account)).EUR.available),
    /** Executes and releases the steps. */
    async send(steps, more = {}) {
      const { payments } = ok(await execute(api, steps, { account, ...more }));
      const { xml } = ok(await api.post(`/api/bank/files/${payments[0].fileId}/release`));
      const [[fileId], [batchId]] = [textsIn(xml, 'MsgId'), textsIn(xml, 'PmtInfId')];
      return { payments, payment: payments[0], id: payments[0].endToEndId, fileId, batchId };
    },
    /** Those that are not zero, having checked that they add up. */
    async causes({ mayLackStatement = false } = {}) {
      const answer = await api.get(`${path}/reconciliation`);
      if (mayLackStatement && answer.status === 409) return undefined;
      const { bankBalance, ledgerBalance, difference, causes } = ok(answer);
      assert.equal(cents(bankBalance) - cents(ledgerBalance), cents(difference));
      assert.equal(
        Object.values(causes).reduce((sum, amount) => sum + cents(amount), 0),
        cents(difference),
      );
      return Object.fromEntries(
        Object.entries(causes).flatMap(([name, amount]) =>
          cents(amount) ? [[name, Number(amount)]] : [],
        ),
      );
    },
  };
  return bank;
}

export const act = (api, { lineId }, action, body?) =>
  api.post(`/api/bank/lines/${lineId}/${action}`, body);
