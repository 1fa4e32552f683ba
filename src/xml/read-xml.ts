import { XmlDocumentType, XmlElement, parseXml } from '@rgrove/parse-xml';
import { decodeBuffer } from 'encoding-sniffer';

/** Its message completes the sentence "The body …". */
export class UnreadableXml extends Error {}

/** An element, addressed by local names so that prefixes and namespaces make no difference. */
export class XmlNode {
  constructor(private readonly element: XmlElement) {}

  get name(): string {
    return localName(this.element.name);
  }

  get children(): XmlNode[] {
    return this.elements().map((child) => new XmlNode(child));
  }

  /** Every element at a path such as `GrpHdr/MsgId`. */
  all(path: string): XmlNode[] {
    let found: XmlNode[] = [this];
    for (const name of path.split('/')) {
      found = found.flatMap((node) => node.elements(name).map((child) => new XmlNode(child)));
    }
    return found;
  }

  first(path: string): XmlNode | undefined {
    return this.all(path)[0];
  }

  /** The trimmed text here or at a path; null if it is missing or blank. */
  text(path?: string): string | null {
    return (path ? this.first(path) : this)?.element.text.trim() || null;
  }

  attribute(name: string): string | null {
    const { attributes } = this.element;
    const key = Object.keys(attributes).find((candidate) => localName(candidate) === name);
    return (key && attributes[key]?.trim()) || null;
  }

  private elements(name?: string): XmlElement[] {
    return this.element.children.filter(
      (child): child is XmlElement =>
        child instanceof XmlElement && (name === undefined || localName(child.name) === name),
    );
  }
}

function localName(qualifiedName: string): string {
  return qualifiedName.slice(qualifiedName.indexOf(':') + 1);
}

export function readXml(bytes: Buffer): XmlNode {
  const text = decodeBuffer(bytes, { defaultEncoding: 'utf-8' }).trimStart();
  if (!text) throw new UnreadableXml('is empty');
  try {
    const { children, root } = parseXml(text, { preserveDocumentType: true });
    if (root && !children.some((node) => node instanceof XmlDocumentType)) return new XmlNode(root);
  } catch (error) {
    // Only the first line: the rest quotes the document, which may hold account numbers.
    const [cause] = (error as Error).message.split('\n');
    throw new UnreadableXml(`is not well-formed XML: ${cause}`);
  }
  throw new UnreadableXml('has a DOCTYPE, which is not allowed');
}
