import { XML, ok } from '../test/support/requests.ts';
import { company, statement } from '../test/support/statements.ts';
import { bai2, mt940 } from '../test/support/text-statements.ts';
import { median, printTable, spread, timeMs } from './figures.ts';

const WRITERS = { 'camt.053': statement, MT940: mt940, BAI2: bai2 };
const SIZES = [5000, 50_000];
const ROUNDS = 3;

const entryOf = (_, n) => ({
  amount: n % 2 ? -12.5 : 30,
  ref: `REF-${n}`,
  id: `E2E-${n}`,
  text: `Invoice ${n}`,
});

/** The same lines in each format, taken in turn, each on a new bank account. */
export async function formats(rig) {
  const { api } = await rig.startOurs();
  const times = Object.fromEntries(Object.keys(WRITERS).map((name) => [name, SIZES.map(() => [])]));
  for (let round = 0; round < ROUNDS; round++)
    for (const [size, length] of SIZES.entries())
      for (const [name, write] of Object.entries(WRITERS)) {
        const file = write(await company(api, 1000), 2, 0, Array.from({ length }, entryOf));
        times[name][size].push(
          await timeMs(async () => ok(await api.post('/api/bank/messages', file, XML))),
        );
      }
  printTable(
    ['Format', '5,000 lines, ms', '50,000 lines, ms', 'Ratio'],
    Object.entries(times).map(([name, [few, many]]) => [
      name,
      spread(few),
      spread(many),
      (median(many) / median(few)).toFixed(1),
    ]),
  );
}
