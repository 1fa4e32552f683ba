import { Raw } from 'typeorm';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { Tenant } from '../dist/src/identity/tenant.entity.js';
import { prepared, statement } from '../dist/src/platform/database/statement.js';
import { newWorld } from './support/fixture.ts';
import { newKey } from './support/requests.ts';

const NOTE = prepared('INSERT INTO notes VALUES ($1)');
const FAIL = statement('SELECT 1 / (random() * 0)::int');
let world, database;
beforeAll(async () => {
  world = await newWorld();
  database = await world.openDatabase();
  await world.sql('CREATE TABLE notes (text text)');
});
beforeEach(() => world.sql('DELETE FROM notes; DELETE FROM tenants'));
afterAll(() => world.close());

const addTenant = (tx) =>
  tx.query(prepared('INSERT INTO tenants (id, name) VALUES ($1, $2)'), [
    crypto.randomUUID(),
    newKey(),
  ]);

describe.each([
  ['small', 'x'],
  ['too large for one batch', 'x'.repeat(100_000)],
])('with writes that are %s', (_size, text) => {
  test('a failure that nobody waited for undoes all that came before, and stops all after', async () => {
    const work = (tx) =>
      [NOTE, FAIL, NOTE].forEach((sql) => tx.send(sql, sql === NOTE ? [text] : []));
    await expect(database.transaction(work)).rejects.toThrow(/division by zero/);
    expect(await world.count('notes')).toBe(0);
  });

  test('a refusal undoes writes that were not yet sent', async () => {
    const work = (tx) => {
      tx.send(NOTE, [text]);
      throw new Error('refused');
    };
    await expect(database.transaction(work)).rejects.toThrow('refused');
    expect(await world.count('notes')).toBe(0);
  });

  test('a session that has lost its prepared statements, BEGIN among them, writes once', async () => {
    const work = async (tx) => {
      tx.send(NOTE, [text]);
      await addTenant(tx);
    };
    await database.transaction(work);
    await database.pool.query('DEALLOCATE ALL');
    await database.transaction(work);
    expect([await world.count('notes'), await world.count('tenants')]).toEqual([2, 2]);
  });
});

test('a swallowed failure still fails the commit', async () => {
  for (const fail of [
    (tx) => tx.query(FAIL),
    (tx) => tx.find(Tenant, { where: { name: Raw(() => '1 / 0 = 1') } }),
  ]) {
    await expect(database.transaction((tx) => fail(tx).catch(() => 'ignored'))).rejects.toThrow(
      /division by zero/,
    );
  }
});

test.each([
  ['quotes and braces', ['a"b', 'c\\', '{d,e}', 'NULL', null, '', "'; --", ' ü\u2028😀 ']],
  ['line breaks', ['a\nb', 'c\r\t\u0001"', null, '\\']],
  ['what looks like an escape', ['C:\\new', '\\u0041', null]],
])('text stays text in lists, with %s', async (_what, list) => {
  expect(
    await database.query(statement('SELECT $1::text[] AS list, $2::text AS none'), [list, null]),
  ).toEqual([{ list, none: null }]);
});

test('a transaction cannot be used after it ends', async () => {
  const ended = await database.transaction((tx) => tx);
  expect(() => ended.send(NOTE, ['late'])).toThrow(/has ended/);
});

test('work has no way to end its transaction', async () => {
  for (const text of ['COMMIT', ' /* now */ end', '-- note\nRollback', 'begin']) {
    expect(() => statement(text)).toThrow(/Only Database/);
    expect(() => prepared(text)).toThrow(/Only Database/);
  }
  const work = (tx) => {
    tx.send(NOTE, ['half']);
    return tx.query(statement('SELECT 1; COMMIT'));
  };
  await expect(database.transaction(work)).rejects.toThrow(/multiple commands/);
  expect(await world.count('notes')).toBe(0);
});

test('transactions that are ready together do not share a commit', async () => {
  await Promise.all(
    ['a', 'b', 'c'].map((text) => database.transaction((tx) => tx.send(NOTE, [text]))),
  );
  expect(await world.sql('SELECT DISTINCT xmin::text FROM notes')).toHaveLength(3);
});

test('scans and hash joins are off for prepared statements alone', async () => {
  const text =
    "SELECT current_setting('enable_seqscan') || current_setting('enable_hashjoin') AS is";
  const kinds = [statement, prepared, prepared, statement, prepared];
  const seen = await database.snapshot((tx) =>
    Promise.all(kinds.map((kind) => tx.query(kind(text)))),
  );
  expect(seen.flat().map(({ is }) => is)).toEqual(['onon', 'offoff', 'offoff', 'onon', 'offoff']);
  expect(await database.query(statement(text))).toEqual([{ is: 'onon' }]);
});

test('a read outlives a migration that changes what its prepared statement returns', async () => {
  const read = () => database.snapshot((tx) => tx.query(prepared('SELECT * FROM growing')));
  await world.sql('CREATE TABLE growing AS SELECT 1 AS old');
  expect(await read()).toEqual([{ old: 1 }]);
  await world.sql('ALTER TABLE growing ADD added int DEFAULT 2');
  expect(await read()).toEqual([{ old: 1, added: 2 }]);
});

test('a value that cannot be sent is an error, not an empty answer', async () => {
  await expect(
    database.query(statement('SELECT $1::timestamptz'), [new Date(NaN)]),
  ).rejects.toThrow(RangeError);
});
