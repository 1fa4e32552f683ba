import { posix } from 'node:path';
import { Refusal } from '../../platform/errors/refusal.js';
import { readXml } from '../../platform/xml/read-xml.js';
import type { XmlNode } from '../../platform/xml/xml-node.js';
import { UnreadableZip, type ZipLimits, openZip } from '../../platform/zip/open-zip.js';
import { refuseFile } from '../faults.js';
import { readWorksheet } from './read-worksheet.js';
import type { Sheet } from './sheet.js';
import { isOn, sharedOf, unescaped } from './workbook-cell.js';

// A sheet of 1,000 payments takes under 1 MiB.
const WORKBOOK_LIMITS: ZipLimits = { maxFiles: 500, maxUnpackedMib: 8 };

export async function readWorkbook(bytes: Buffer): Promise<Sheet[]> {
  try {
    const parts = new Map<string, Buffer>();
    for (const member of await openZip(bytes, WORKBOOK_LIMITS)) {
      const path = posix.resolve('/', member.name.toLowerCase());
      if (/\.(xml|rels)$/.test(path)) parts.set(path, await member.read());
    }
    return sheetsOf((path = '') => readXml(parts.get(path.toLowerCase()) ?? Buffer.of()));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = error instanceof UnreadableZip ? error.message : 'cannot be read as a workbook';
    throw refuseFile({ message: `${cause}; save it again as xlsx or CSV` });
  }
}

/** `part` throws for a part that is missing, so that no sheet is left out in silence. */
function sheetsOf(part: (path?: string) => XmlNode): Sheet[] {
  /** The paths of the parts that this one links to, by the id and by the type of each link. */
  function linksOf(path = ''): Map<string | undefined, string> {
    const { dir, base } = posix.parse(path);
    const links = part(posix.resolve('/', dir, `_rels/${base}.rels`)).children.flatMap((link) => {
      const target = posix.resolve('/', dir, link.attribute('Target') ?? '');
      const keys = [link.attribute('Id'), posix.basename(link.attribute('Type') ?? '')];
      return keys.map((key) => [key, target] as const);
    });
    return new Map(links);
  }
  const path = linksOf().get('officeDocument');
  const [workbook, links] = [part(path), linksOf(path)];
  const [strings, styles] = ['sharedStrings', 'styles'].map((type) =>
    links.has(type) ? part(links.get(type)) : undefined,
  );
  const shared = sharedOf(strings, styles, isOn(workbook.first('workbookPr'), 'date1904'));
  return workbook.all('sheets/sheet').map((sheet) => ({
    ...readWorksheet(part(links.get(sheet.attribute('id'))), shared),
    name: unescaped(sheet.exactAttribute('name')),
    isHidden: (sheet.attribute('state') ?? 'visible') !== 'visible',
  }));
}
