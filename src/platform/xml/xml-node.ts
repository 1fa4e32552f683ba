// Paths are written in the code, so there are few of them, and each is asked for very often.
const namesByPath = new Map<string, string[]>();

function namesOf(path: string): string[] {
  const known = namesByPath.get(path);
  if (known) return known;
  namesByPath.set(path, path.split('/'));
  return namesOf(path);
}

/** An element, by its local name, so that prefixes and namespaces make no difference. */
export class XmlNode {
  // Left unset where empty: a large statement has a million of these nodes.
  private elements: XmlNode[] | undefined;
  private content: string | undefined;

  constructor(
    readonly name: string,
    private readonly attributes: [name: string, value: string][] | undefined,
  ) {}

  get children(): readonly XmlNode[] {
    return this.elements ?? [];
  }

  /** Called once, when the element closes. */
  setChildren(children: XmlNode[]): void {
    if (children.length === 0) return;
    this.elements = children;
    // The indentation between elements is no text, and would take memory.
    if (!this.text()) this.content = undefined;
  }

  addText(text: string): void {
    this.content = (this.content ?? '') + text;
  }

  /** Every element at a path such as `GrpHdr/MsgId`. */
  all(path: string): XmlNode[] {
    let found: XmlNode[] = [this];
    for (const name of namesOf(path)) {
      const next: XmlNode[] = [];
      for (const node of found) {
        for (const child of node.elements ?? []) if (child.name === name) next.push(child);
      }
      found = next;
    }
    return found;
  }

  first(path: string): XmlNode | undefined {
    return this.firstAlong(namesOf(path), 0);
  }

  /** The trimmed text here or at a path; undefined if it is missing or blank. */
  text(path?: string): string | undefined {
    return (path ? this.first(path) : this)?.content?.trim() || undefined;
  }

  exactText(): string | undefined {
    return this.content;
  }

  attribute(name: string): string | undefined {
    return this.exactAttribute(name)?.trim() || undefined;
  }

  exactAttribute(name: string): string | undefined {
    return this.attributes?.find((attribute) => attribute[0] === name)?.[1];
  }

  /** How many elements at any depth have one of the names. */
  count(names: ReadonlySet<string>): number {
    return this.children.reduce(
      (sum, child) => sum + child.count(names),
      names.has(this.name) ? 1 : 0,
    );
  }

  private firstAlong(names: string[], depth: number): XmlNode | undefined {
    if (depth === names.length) return this;
    if (!this.elements) return undefined;
    for (const child of this.elements) {
      const found = child.name === names[depth] && child.firstAlong(names, depth + 1);
      if (found) return found;
    }
    return undefined;
  }
}
