// Paths are written in the code, so there are few of them, and each is asked for very often.
const namesByPath = new Map<string, string[]>();

function namesOf(path: string): string[] {
  const known = namesByPath.get(path);
  if (known) return known;
  namesByPath.set(path, path.split('/'));
  return namesOf(path);
}

/**
 * Elements in the order of their opening tags, as one list for each of their parts. A large statement
 * has a million elements, and an object for each would take three times the memory.
 */
export class XmlElements {
  readonly names: string[] = [];
  readonly texts: (string | undefined)[] = [];
  /** The place after an element's last descendant, which is that of its next sibling. */
  readonly ends: number[] = [];
  /** Where an element's attributes start in `attributes`. */
  readonly firstAttributes: number[] = [];
  /** Names and values in turn. */
  readonly attributes: string[] = [];
}

/** An element, by its local name, so that prefixes and namespaces make no difference. */
export class XmlNode {
  constructor(
    private readonly elements: XmlElements,
    private readonly place: number,
  ) {}

  get name(): string {
    return this.elements.names[this.place] ?? '';
  }

  get children(): XmlNode[] {
    const children: XmlNode[] = [];
    for (let child = this.place + 1; child < this.endOf(this.place); child = this.endOf(child))
      children.push(new XmlNode(this.elements, child));
    return children;
  }

  /** Every element at a path such as `GrpHdr/MsgId`. */
  all(path: string): XmlNode[] {
    const found: XmlNode[] = [];
    this.search(this.place, namesOf(path), 0, found);
    return found;
  }

  first(path: string): XmlNode | undefined {
    const place = this.search(this.place, namesOf(path), 0);
    return place < 0 ? undefined : new XmlNode(this.elements, place);
  }

  /** The trimmed text here or at a path; undefined if it is missing or blank. */
  text(path?: string): string | undefined {
    const place = path ? this.search(this.place, namesOf(path), 0) : this.place;
    return place < 0 ? undefined : this.elements.texts[place]?.trim() || undefined;
  }

  exactText(): string | undefined {
    return this.elements.texts[this.place];
  }

  attribute(name: string): string | undefined {
    return this.exactAttribute(name)?.trim() || undefined;
  }

  exactAttribute(name: string): string | undefined {
    const { attributes, firstAttributes } = this.elements;
    const end = firstAttributes[this.place + 1] ?? attributes.length;
    for (let index = firstAttributes[this.place] ?? end; index < end; index += 2)
      if (attributes[index] === name) return attributes[index + 1];
    return undefined;
  }

  /** How many elements at any depth have one of the names. */
  count(names: ReadonlySet<string>): number {
    let count = 0;
    for (let place = this.place; place < this.endOf(this.place); place++)
      if (names.has(this.elements.names[place] ?? '')) count++;
    return count;
  }

  /** The place of the first element at the path, or -1. Given `all`, it adds every such element to that instead. */
  private search(parent: number, path: string[], depth: number, all?: XmlNode[]): number {
    if (depth === path.length) {
      all?.push(new XmlNode(this.elements, parent));
      return all ? -1 : parent;
    }
    const end = this.endOf(parent);
    for (let child = parent + 1; child < end; child = this.endOf(child)) {
      if (this.elements.names[child] !== path[depth]) continue;
      const found = this.search(child, path, depth + 1, all);
      if (found >= 0) return found;
    }
    return -1;
  }

  private endOf(place: number): number {
    return this.elements.ends[place] ?? Infinity;
  }
}
