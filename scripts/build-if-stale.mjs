// Builds dist/ unless it is newer than everything it is made from.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

const ENTRY = 'dist/src/main.js';
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const treeOf = (folder) => [
  folder,
  ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
];

const inputs = ['ormconfig.ts', 'tsconfig.json', ...treeOf('src'), ...treeOf('migrations')];
if (inputs.some((path) => changedAt(path) >= changedAt(ENTRY))) {
  // Standard output stays free for the command that follows.
  const build = spawnSync('npm', ['run', '--silent', 'build'], { stdio: ['ignore', 2, 2] });
  if (build.status !== 0) {
    rmSync(ENTRY, { force: true });
    process.exit(1);
  }
}
