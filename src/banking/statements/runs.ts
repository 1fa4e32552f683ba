/** Items in order, each of which may follow one earlier item. An item and all that lead up to it are a run. */
export class Runs<Item> {
  private readonly previous = new Map<Item, Item | undefined>();
  private readonly firsts = new Map<Item, Item>();
  /** Numbered so that all that follow an item, directly or not, lie within its span. */
  private spans: Map<Item, { start: number; size: number; used: number }> | undefined;

  add(item: Item, follows: Item | undefined): void {
    this.previous.set(item, follows);
    this.firsts.set(item, follows === undefined ? item : this.firstOf(follows));
    this.spans = undefined;
  }

  firstOf(item: Item): Item {
    return this.firsts.get(item) ?? item;
  }

  /** The item, and then each one before it in its run. */
  *backFrom(item: Item): Generator<Item> {
    for (let one: Item | undefined = item; one !== undefined; one = this.previous.get(one))
      yield one;
  }

  /** They are the same, or one leads to the other. */
  areInOneRun(a: Item, b: Item): boolean {
    const spans = (this.spans ??= this.numbered());
    const [x, y] = [spans.get(a), spans.get(b)];
    return (
      x !== undefined && y !== undefined && x.start < y.start + y.size && y.start < x.start + x.size
    );
  }

  private numbered(): NonNullable<Runs<Item>['spans']> {
    const links = [...this.previous];
    const spans = new Map(links.map(([item]) => [item, { start: 0, size: 1, used: 1 }]));
    const all = { start: 0, size: 0, used: 0 };
    const spanOf = (item: Item | undefined): typeof all =>
      item === undefined ? all : (spans.get(item) ?? all);
    for (const [item, before] of links.toReversed()) spanOf(before).size += spanOf(item).size;
    for (const [item, before] of links) {
      const [own, outer] = [spanOf(item), spanOf(before)];
      own.start = outer.start + outer.used;
      outer.used += own.size;
    }
    return spans;
  }
}
