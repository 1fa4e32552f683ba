import { type BankReport, type MessageFormat, UnreadableMessage } from './bank-report.js';
import { readIso20022 } from './iso20022/reading/read-reports.js';

const HEAD_BYTES = 2048;
// Each costs a few queries, where an entry costs only a row.
const MAX_ACCOUNTS = 500;

function refused(name: string, start: RegExp): MessageFormat {
  return {
    recognises(head) {
      const text = head.toString().trimStart();
      return !text.startsWith('<') && start.test(text);
    },
    read() {
      throw new UnreadableMessage(
        `is in the ${name} format, which is not read. Ask the bank for camt.053`,
      );
    },
  };
}

// Whatever none of these recognises is read as XML, whose parser says best what is wrong.
const TEXT_FORMATS = [refused('MT940', /^\s*:(20|25|60F):/m), refused('BAI2', /^\s*01,[^]*^02,/m)];

/** Every report in the bytes. Throws UnreadableMessage unless there is one, and all can be read. */
export function readBankMessage(bytes: Buffer): [BankReport, ...BankReport[]] {
  const head = bytes.subarray(0, HEAD_BYTES);
  const reports =
    TEXT_FORMATS.find((format) => format.recognises(head))?.read(bytes) ?? readIso20022(bytes);
  const accounts = reports.flatMap((report) => report.accounts);
  if (new Set(accounts.map(({ number, asset }) => `${number} ${asset}`)).size > MAX_ACCOUNTS)
    throw new UnreadableMessage(`speaks of more than ${MAX_ACCOUNTS} accounts`);
  return reports;
}
