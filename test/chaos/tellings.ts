import { paged, REPORT, statement } from '../support/statements.ts';
import { mt940 } from '../support/text-statements.ts';

const DAY_MS = 86_400_000;
const FIRST_DAY = Date.now();

export const dateOf = (day) => new Date(FIRST_DAY + day * DAY_MS).toISOString().slice(0, 10);

const sumOf = (entries, opening) => entries.reduce((sum, { cents }) => sum + cents, opening);
const inEuros = (entries) =>
  entries.map(({ cents, ...entry }) => ({ ...entry, amount: cents / 100 }));

const camt = (IBAN, day, opening, entries, options?) =>
  statement({ IBAN }, day, opening / 100, inEuros(entries), options).replace(
    /2026-03-(\d+)/g,
    (_all, on) => dateOf(Number(on)),
  );

/** The ways in which a bank tells of a day. Each gives what writes its messages. Amounts are signed cents. */
export const TELLINGS = {
  camt: (...day) => [() => camt(...day)],
  mt940: (IBAN, day, opening, entries) => [
    () => mt940({ IBAN, dateOf }, day, opening / 100, inEuros(entries)),
  ],
  /** An intraday report with no references, and then the whole day again in two pages. */
  restated(IBAN, day, opening, entries) {
    const [morning, rest] = [
      entries.slice(0, entries.length >> 1),
      entries.slice(entries.length >> 1),
    ];
    const pending = morning.map((entry) => ({ ...entry, ref: undefined }));
    return [
      () => camt(IBAN, day, opening, pending, { root: REPORT }),
      () => paged(camt(IBAN, day, opening, morning), `S${day}`, 1, false),
      () => paged(camt(IBAN, day, sumOf(morning, opening), rest), `S${day}`, 2, true),
    ];
  },
};
