import { decodeBuffer } from 'encoding-sniffer';
import { SaxesParser } from 'saxes';
import { XmlElements, XmlNode } from './xml-node.js';

// These are far beyond any real document of 20 MiB, and bound the memory and stack that one can take.
const MAX_DEPTH = 100;
const MAX_ELEMENTS = 1_500_000;
const MAX_DOCUMENTS = 10_000;

/** Its message completes the sentence "The body …". */
export class UnreadableXml extends Error {}

const BEFORE_NEXT_DOCUMENT = /\s*(?=<\?xml\s|<[^!?/])/y;

/** Stops the parser at the end of a document that another follows. */
class NextDocument extends Error {
  constructor(readonly start: number) {
    super();
  }
}

/** Returns the root element. */
export function readXml(bytes: Buffer): XmlNode {
  const [root, second] = readXmlDocuments(bytes);
  if (second) throw new UnreadableXml('holds more than one XML document');
  return root;
}

/** The root of each document, where several stand one after another. */
export function readXmlDocuments(bytes: Buffer): [XmlNode, ...XmlNode[]] {
  const tree = new TreeBuilder();
  for (let rest = decode(bytes).trimStart(); rest !== '';) rest = tree.readDocument(rest);
  const [first, ...others] = tree.roots;
  if (!first) throw new UnreadableXml('is empty');
  return [first, ...others];
}

class TreeBuilder {
  readonly roots: XmlNode[] = [];
  private readonly elements = new XmlElements();
  /** The places of the elements that have not closed yet. */
  private readonly open: number[] = [];
  private readonly localNames = new Map<string, string>();

  /** Returns the text from the next document on. */
  readDocument(text: string): string {
    const ordinal = this.roots.length + 1;
    if (ordinal > MAX_DOCUMENTS)
      throw new UnreadableXml(`has more than ${MAX_DOCUMENTS} documents`);
    const parser = new SaxesParser();
    parser.on('opentag', ({ name, attributes }) => this.openElement(name, attributes));
    parser.on('closetag', () => {
      this.closeElement();
      if (this.open.length > 0) return;
      BEFORE_NEXT_DOCUMENT.lastIndex = parser.position;
      if (BEFORE_NEXT_DOCUMENT.test(text)) throw new NextDocument(BEFORE_NEXT_DOCUMENT.lastIndex);
    });
    for (const event of ['text', 'cdata'] as const)
      parser.on(event, (content) => this.addText(content));
    parser.on('doctype', () => {
      throw new UnreadableXml('has a DOCTYPE, which is not allowed');
    });
    parser.on('error', ({ message }) => {
      throw malformed(text, ordinal, message);
    });

    try {
      parser.write(text).close();
      return '';
    } catch (error) {
      if (error instanceof NextDocument) return text.slice(error.start);
      throw error;
    }
  }

  private openElement(name: string, attributes: Record<string, string>): void {
    if (this.open.length >= MAX_DEPTH)
      throw new UnreadableXml(`is nested more than ${MAX_DEPTH} levels deep`);
    const { elements } = this;
    const place = elements.names.length;
    if (place >= MAX_ELEMENTS) throw new UnreadableXml(`has more than ${MAX_ELEMENTS} elements`);
    elements.names.push(this.localName(name));
    elements.texts.push(undefined);
    elements.ends.push(place + 1);
    elements.firstAttributes.push(elements.attributes.length);
    for (const key in attributes)
      elements.attributes.push(this.localName(key), attributes[key] ?? '');
    if (this.open.push(place) === 1) this.roots.push(new XmlNode(elements, place));
  }

  private addText(text: string): void {
    const [{ texts }, place] = [this.elements, this.open.at(-1)];
    if (place !== undefined) texts[place] = (texts[place] ?? '') + text;
  }

  private closeElement(): void {
    const [{ names, texts, ends }, place = 0] = [this.elements, this.open.pop()];
    ends[place] = names.length;
    // The indentation between elements is no text, and would take memory.
    if (names.length > place + 1 && !texts[place]?.trim()) texts[place] = undefined;
  }

  private localName(name: string): string {
    const known = this.localNames.get(name);
    if (known !== undefined) return known;
    const local = name.slice(name.indexOf(':') + 1);
    this.localNames.set(name, local);
    return local;
  }
}

function malformed(text: string, ordinal: number, message: string): UnreadableXml {
  const document = ordinal > 1 ? `in its document ${ordinal} ` : '';
  const where = `${document}at line:column ${message.slice(0, 200).replace(/\.$/, '')}`;
  // The parser reads on from a bare & to the next semicolon, and reports what it misses there.
  const [bare] = /&(?!#?\w+;)[^<]{0,20}/.exec(text) ?? [];
  const hint = bare ? `. Outside CDATA, the & that starts "${bare}" must be written &amp;` : '';
  return new UnreadableXml(`is not well-formed XML, ${where}${hint}`);
}

function decode(bytes: Buffer): string {
  try {
    return decodeBuffer(bytes, { defaultEncoding: 'utf-8' });
  } catch {
    throw new UnreadableXml('declares an encoding that is not supported; send it as UTF-8');
  }
}
