import { ZipArchive } from '@borgar/zip';
import { type ZipLimits, openZip } from '../../platform/zip/open-zip.js';
import { corrected } from './workbook-corrections.js';

// A sheet of 1,000 payments takes under 1 MiB. Parsing needs some 60 times a workbook's size.
const WORKBOOK_LIMITS: ZipLimits = { maxFiles: 500, maxUnpackedMib: 8 };

const XML_PART = /\.(xml|rels)$/i;
/**
 * The workbook's XML parts in a new ZIP. The xlsx library unpacks without a bound or a checksum, so
 * it is given only what has passed both.
 */
export async function repackWorkbook(bytes: Buffer): Promise<ArrayBuffer> {
  const repacked = new ZipArchive();
  for (const member of await openZip(bytes, WORKBOOK_LIMITS)) {
    if (!XML_PART.test(member.name)) continue;
    const xml = corrected((await member.read()).toString('latin1'));
    await repacked.write(member.name, Buffer.from(xml, 'latin1'), 'store');
  }
  return repacked.toArrayBuffer();
}
