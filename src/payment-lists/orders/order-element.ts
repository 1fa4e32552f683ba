import { XmlNode } from '../../platform/xml/xml-node.js';
import { type Complaint, settledByIgnoring } from '../faults.js';

/** A part of a pain.001 that is being read. It sees nothing that the caller has left out, and notes what a step cannot carry. */
export class OrderElement {
  constructor(
    readonly node: XmlNode,
    private readonly ignored: ReadonlySet<string>,
    readonly complain: (tag: string, complaint: Complaint) => void,
  ) {}

  all(path: string): OrderElement[] {
    if (path.split('/').some((tag) => this.isIgnored(tag))) return [];
    return this.node.all(path).map((node) => new OrderElement(node, this.ignored, this.complain));
  }

  first(path: string): OrderElement | undefined {
    return this.all(path)[0];
  }

  text(path: string): string | undefined {
    return this.first(path)?.node.text()?.replace(/\s+/g, ' ');
  }

  code(path: string): string | undefined {
    return this.text(path)?.toUpperCase();
  }

  /** Whatever else it holds would be lost. So would a second one of the same, unless it `repeats`. */
  holdsOnly(tags: string[], repeats: string[] = []): this {
    const seen = new Set<string>();
    for (const child of this.node.children) {
      const { name } = child;
      if (repeats.includes(name) || (child.text() === undefined && child.children.length === 0))
        continue;
      if (!tags.includes(name) && !seen.has(name)) this.cannotCarry(name);
      else if (tags.includes(name) && seen.has(name) && !this.isIgnored(name))
        this.complain(name, { message: 'is given more than once' });
      seen.add(name);
    }
    return this;
  }

  cannotCarry(
    tag: string,
    cause: string = 'would change the payment, and a plan cannot carry it',
  ): void {
    if (!this.isIgnored(tag)) this.complain(tag, settledByIgnoring(tag, cause));
  }

  private isIgnored(tag: string): boolean {
    return this.ignored.size > 0 && this.ignored.has(tag.toLowerCase());
  }
}
