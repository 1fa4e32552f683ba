// An accountant who errs and undoes it, and in the end knows the truth. `product` is the pure code or the service.
import assert from 'node:assert/strict';

/** Does something wrong to an open line, if the product allows it. Returns that line. */
export async function err(product, payments, { pick, chance }) {
  const open = (await product.lines()).filter((line) => line.open !== 0 && line.kind === 'entry');
  if (open.length === 0) return undefined;
  const line = pick(open);
  const isDone = await (chance(0.3)
    ? product.book(line)
    : product.match(line, [pick(payments).paymentId]));
  return isDone ? line : undefined;
}

/** Explains every open line by what it really is. */
export async function finish(product, books) {
  const choose = async (truth, paymentId, isFit) => {
    const lines = (await product.lines()).filter(
      (line) =>
        line.on === truth.on &&
        line.amount === truth.amount &&
        line.kind === 'entry' &&
        isFit(line),
    );
    const names = await Promise.all(lines.map((line) => product.namedBy(line)));
    const line =
      lines.find((_line, index) => names[index].includes(paymentId)) ??
      lines.find((one, index) => names[index].length === 0 && one.open !== 0) ??
      lines.find((_line, index) => names[index].length === 0);
    assert.ok(line, `no line is left for ${truth.ref}`);
    if (line.open === 0) await product.reopen(line);
    return line;
  };
  const tiedTo = async (truth, { paymentId }) =>
    (await product.lines()).filter(
      (line) =>
        line.on === truth.on && line.amount === truth.amount && line.paymentIds.includes(paymentId),
    ).length;
  const isFree = (line) => line.open === line.amount || line.ruleId;

  for (const truth of books.lines.filter(({ debits }) => debits)) {
    for (const { paymentId, amount, fee } of truth.debits) {
      if (await product.isTied(paymentId)) continue;
      // While a wrong match stood, a rule may have taken the payment's own line.
      const line = await choose(
        truth,
        paymentId,
        ({ open, ruleId }) => open <= -amount - Math.min(fee, 0) || ruleId,
      );
      assert.ok(await product.match(line, [paymentId]), `${truth.ref} cannot be matched`);
    }
  }
  const returns = books.lines.filter((line) => line.returns);
  for (const [index, truth] of returns.entries()) {
    const { paymentId } = truth.returns;
    const earlier = returns
      .slice(0, index)
      .filter((one) => one.returns === truth.returns && one.amount === truth.amount);
    if ((await tiedTo(truth, truth.returns)) > earlier.length) continue;
    assert.ok(
      await product.match(await choose(truth, paymentId, isFree), [paymentId]),
      `${truth.ref} cannot be matched`,
    );
  }
  for (const item of await product.outstanding()) {
    const truth = books.lines.find(({ reference, ids }) =>
      item.reference && reference === item.reference
        ? true
        : ids?.isReversal && ids.id === item.reference,
    );
    if (truth) await product.matchBooking(await choose(truth, item.paymentId, isFree), item);
  }
  for (const line of await product.lines())
    if (line.open !== 0) assert.ok(await product.book(line));
}
