import iconv from 'iconv-lite';
import { encodingOf } from '../../platform/text-encoding.js';
import { BAI2 } from './bai2/read-bai2.js';
import {
  type BankReport,
  type TextFormat,
  type TextLine,
  UnreadableMessage,
} from './bank-report.js';
import { readIso20022 } from './iso20022/reading/read-reports.js';
import { MT940 } from './mt940/read-mt940.js';

const HEAD_BYTES = 4096;
// Each costs a few queries, where an entry costs only a row.
const MAX_ACCOUNTS = 500;
const TEXT_FORMATS: TextFormat[] = [BAI2, MT940];

/** Every report in the bytes. Throws UnreadableMessage unless there is one, and all can be read. */
export function readBankMessage(bytes: Buffer): [BankReport, ...BankReport[]] {
  const reports = readAnyFormat(bytes);
  const accounts = reports.flatMap((report) => report.accounts);
  if (new Set(accounts.map(({ number, asset }) => `${number} ${asset}`)).size > MAX_ACCOUNTS)
    throw new UnreadableMessage(`speaks of more than ${MAX_ACCOUNTS} accounts`);
  return reports;
}

function readAnyFormat(bytes: Buffer): [BankReport, ...BankReport[]] {
  const head = textOf(bytes.subarray(0, HEAD_BYTES)).trimStart();
  if (head === '' || head.startsWith('<')) return readIso20022(bytes);
  const format = TEXT_FORMATS.find((one) => one.recognises(head));
  if (format) return [format.read(linesOf(textOf(bytes)))];
  throw new UnreadableMessage(
    'is no XML, MT940 or BAI2. Ask the bank for its statements as camt.053, or in one of those two',
  );
}

/** Some banks frame a message with control characters, and none of those is text. */
function textOf(bytes: Buffer): string {
  return iconv
    .decode(bytes, encodingOf(bytes))
    .replace(/[^\P{Cc}\t\r\n]|\uFEFF/gu, '')
    .replace(/\p{Surrogate}/gu, '\uFFFD');
}

/** Those that are not empty, one at a time, as a file may have millions. */
function* linesOf(text: string): Generator<TextLine> {
  let number = 0;
  for (const [, line] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    number += 1;
    if (line) yield { number, text: line };
  }
}
