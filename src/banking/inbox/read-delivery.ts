import { hash } from 'node:crypto';
import { Refusal } from '../../platform/errors/refusal.js';
import { UnreadableZip, type ZipMember, isZip, openZip } from '../../platform/zip/open-zip.js';
import { type BankReport, UnreadableMessage } from '../formats/bank-report.js';
import { readBankMessage } from '../formats/read-bank-message.js';

const ARCHIVE_LIMITS = { maxFiles: 1000, maxUnpackedMib: 50 };
const MAX_MESSAGE_MIB = 20;

export interface ReadMessage {
  sha256: string;
  reports: [BankReport, ...BankReport[]];
}

export type ReadMember = { name: string } & (
  (ReadMessage & { bytes: Uint8Array }) | { error: string }
);

export function readMessage(bytes: Buffer, subject: string = 'The body'): ReadMessage {
  try {
    if (isZip(bytes))
      throw new UnreadableMessage('is a ZIP file. Post one of messages to /api/bank/archives');
    return { sha256: hash('sha256', bytes), reports: readBankMessage(bytes) };
  } catch (error) {
    if (!(error instanceof UnreadableMessage)) throw error;
    throw new Refusal('bank_message_invalid', `${subject} ${error.message}.`);
  }
}

/** Every file of a ZIP, in order of their names. One that cannot be read holds up no other. */
export async function readArchive(bytes: Buffer): Promise<ReadMember[]> {
  if (!isZip(bytes)) {
    throw new Refusal(
      'bank_message_invalid',
      'The body is no ZIP file. Post a single message to /api/bank/messages.',
    );
  }
  const members = await openZip(bytes, ARCHIVE_LIMITS).catch((error: unknown) => {
    if (!(error instanceof UnreadableZip)) throw error;
    throw new Refusal('bank_message_invalid', `The ZIP file ${error.message}.`);
  });
  const read: ReadMember[] = [];
  members.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  for (const member of members) read.push(await readMember(member));
  return read;
}

async function readMember(member: ZipMember): Promise<ReadMember> {
  const name = storable(member.name);
  try {
    const bytes = await member.read();
    if (bytes.length > MAX_MESSAGE_MIB * 2 ** 20)
      return { name, error: `The file is over ${MAX_MESSAGE_MIB} MiB.` };
    return { name, bytes, ...readMessage(bytes, 'The file') };
  } catch (error) {
    if (error instanceof UnreadableZip) return { name, error: `The file ${error.message}.` };
    if (error instanceof Refusal) return { name, error: storable(error.message) };
    throw error;
  }
}

/** An answer is recorded with its key, and PostgreSQL's JSON holds neither NUL nor half a character. */
function storable(text: string): string {
  return text.replaceAll('\0', '\uFFFD').replace(/\p{Surrogate}/gu, '\uFFFD');
}
