import { hash } from 'node:crypto';

/** A stream of choices that depends only on the seed and the name, not on the order of other streams. */
export function randomStream(seed, name) {
  let drawn = 0;
  const below = (limit) =>
    hash('sha256', `${seed} ${name} ${drawn++}`, 'buffer').readUInt32BE() % limit;
  return {
    below,
    oneIn: (count) => below(count) === 0,
    pick: (items) => items[below(items.length)],
    chance: (odds) => below(1000) < odds * 1000,
    shuffled: (items) =>
      items
        .map((item) => [below(2 ** 32), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}
