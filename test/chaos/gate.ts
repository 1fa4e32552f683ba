/** Work passes while it is open, and waits while it is closed. */
export class Gate {
  isOpen = true;
  private opened = Promise.resolve();
  private letThrough = () => {};
  private inside = new Set();

  async pass(work = async () => {}) {
    while (!this.isOpen) await this.opened;
    const working = work();
    this.inside.add(working);
    return working.finally(() => this.inside.delete(working));
  }

  /** Resolves when the work that had passed is over. */
  async close() {
    if (this.isOpen) this.opened = new Promise((resolve) => (this.letThrough = resolve));
    this.isOpen = false;
    await Promise.allSettled(this.inside);
  }

  open() {
    this.isOpen = true;
    this.letThrough();
  }
}
