import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { reservePort } from './ports.ts';
import { ROOT, runToEnd } from './processes.ts';

test('a reserved port is refused to another process, though nothing listens on it', async () => {
  const program = `import { reservePort } from './test/support/ports.ts';
    await reservePort([${await reservePort()}]);`;
  const args = ['--import', 'tsx', '--input-type', 'module', '--eval', program];
  const { code, stderr } = await runToEnd(process.execPath, args, {}, { cwd: ROOT });
  expect(code).toBe(1);
  expect(stderr).toContain('Error: All 1 ports that were tried are taken');
});

test('a port on which another server listens is not reserved', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await expect(reservePort([server.address().port])).rejects.toThrow(/taken/);
});
