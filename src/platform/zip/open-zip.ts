import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { Refusal } from '../errors/refusal.js';

// What macOS adds to every folder that it packs.
const MAC_METADATA = /(^|\/)(__MACOSX\/|\._[^/]*$|\.DS_Store$)/;

export interface ZipLimits {
  maxFiles: number;
  maxUnpackedMib: number;
}

export interface ZipMember {
  name: string;
  /** The whole member as it was packed, or UnreadableZip. */
  read(): Promise<Buffer>;
}

/** Its message completes the sentence "The file …". */
export class UnreadableZip extends Error {}

export function isZip(bytes: Buffer): boolean {
  return ['PK\x03\x04', 'PK\x05\x06'].includes(bytes.toString('latin1', 0, 4));
}

/**
 * Lists the files of a ZIP, and unpacks none until it is read. The limits are checked against the
 * sizes that the ZIP declares, and reading stops as soon as a member outgrows its own.
 */
export async function openZip(bytes: Buffer, limits: ZipLimits): Promise<ZipMember[]> {
  const { maxFiles, maxUnpackedMib } = limits;
  const { fromBufferPromise, getFileNameLowLevel } = await import('yauzl');
  const members: ZipMember[] = [];
  let unpackedBytes = 0;
  try {
    // Names are decoded here, as yauzl would refuse the whole ZIP for one that is no safe path.
    const zip = await fromBufferPromise(bytes, { decodeStrings: false, autoClose: false });
    for await (const entry of zip.eachEntry()) {
      const { generalPurposeBitFlag, fileNameRaw, extraFields } = entry;
      const name = getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
      if (name.endsWith('/') || MAC_METADATA.test(name)) continue;
      members.push({ name, read: () => unpack(zip, entry) });
      unpackedBytes += entry.uncompressedSize;
      if (members.length > maxFiles || unpackedBytes > maxUnpackedMib * 2 ** 20) {
        const detail = `The file may hold ${maxFiles} parts and ${maxUnpackedMib} MiB once unpacked, and holds more.`;
        throw new Refusal('payload_too_large', detail);
      }
    }
  } catch (error) {
    throw error instanceof Refusal ? error : damaged(error);
  }
  return members;
}

async function unpack(zip: ZipFile, entry: Entry): Promise<Buffer> {
  if (entry.isEncrypted()) throw new UnreadableZip('is protected by a password');
  try {
    const bytes = await buffer(await zip.openReadStreamPromise(entry));
    if (crc32(bytes) !== entry.crc32) throw new Error('wrong checksum');
    return bytes;
  } catch (error) {
    throw damaged(error);
  }
}

function damaged(cause: unknown): UnreadableZip {
  const [reason] = (cause as Error).message.split('. ');
  return new UnreadableZip(`is damaged, or cut short (${reason})`, { cause });
}
