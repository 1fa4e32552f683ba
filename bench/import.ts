import { DE, workbookOf } from '../test/import/support.ts';
import { postBankAccount, randomIban } from '../test/support/bank-accounts.ts';
import { order } from '../test/support/orders.ts';
import { ok } from '../test/support/requests.ts';
import { median, printTable, spread, timeMs, verdict } from './figures.ts';

const TARGET_MS = 500;
const ROUNDS = 10;
const HEADER = [
  'Empfänger',
  'IBAN',
  'BIC',
  'Betrag',
  'Währung',
  'Verwendungszweck',
  'Straße',
  'PLZ',
  'Ort',
  'Land',
];

function rowsOf(amountOf) {
  const payments = Array.from({ length: 1000 }, (_, i) => [
    ...[`Müller & Söhne ${i}`, DE, 'COBADEFF', amountOf(1000 + i * 1.25), 'EUR', `Rechnung ${i}`],
    ...[`Beispielweg ${i}`, '10115', 'Berlin', 'DE'],
  ]);
  return [HEADER, ...payments];
}

/** Lists of 1,000 payments in ten columns, over HTTP, each kind on a service that has just started. */
export async function imports(rig) {
  const asText = rowsOf((amount) => amount.toLocaleString('de-DE', { minimumFractionDigits: 2 }));
  const asNumbers = rowsOf((value) => ({ value, format: '#,##0.00\\ [$€-407]' }));
  const files = {
    CSV: Buffer.from(asText.map((cells) => cells.join(';')).join('\r\n'), 'latin1'),
    xlsx: await workbookOf({ rows: asNumbers }),
  };
  const headers = { 'content-type': 'application/octet-stream' };
  const results = [];
  const from = { IBAN: randomIban() };
  const payments = asNumbers.slice(1).map(([name, , , { value }, , text], id) => ({
    id,
    name: name.replace('&', '&amp;'),
    amount: value.toFixed(2),
    text,
  }));
  files['pain.001'] = Buffer.from(order('BENCH', [{ from, payments }]));
  for (const [kind, file] of Object.entries(files)) {
    const { api } = await rig.startOurs();
    ok(await postBankAccount(api, ['main'], from), 201);
    const times = [];
    for (let round = 0; round <= ROUNDS; round++) {
      times.push(
        await timeMs(async () => ok(await api.post('/api/plans/import', file, { headers }))),
      );
    }
    const [first, ...later] = times;
    results.push([
      kind,
      first.toFixed(0),
      verdict(first < TARGET_MS),
      spread(later),
      verdict(median(later) < TARGET_MS),
    ]);
  }
  const target = `Under ${TARGET_MS} ms`;
  printTable(['1,000 payments', 'First, ms', target, 'Later, ms', target], results);
}
