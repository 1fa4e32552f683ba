// Installs PostgreSQL's server programs where the sandbox or the tests would find none.
import { spawnSync } from 'node:child_process';
import {
  INSTALL_HINT,
  PRIVATE_INSTALL_DIR,
  findPostgresPrograms,
} from '../dist/src/sandbox/postgres-programs.js';

const has = (program) => !spawnSync(program, ['--version'], { stdio: 'ignore' }).error;

function run(program, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(program, args, { stdio: ['ignore', 2, 2], env }).status === 0;
}

function installFromCondaForge() {
  const installer = ['micromamba', 'mamba', 'conda'].find(has);
  if (!installer) return false;
  console.error(`Installing conda-forge's PostgreSQL in ${PRIVATE_INSTALL_DIR}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  return run(installer, 'create', '--yes', '-p', PRIVATE_INSTALL_DIR, ...channel, 'postgresql');
}

function installFromDebian() {
  if (process.getuid?.() !== 0 || !has('apt-get')) return false;
  console.error("Installing Debian's PostgreSQL");
  return run('apt-get', 'update') && run('apt-get', 'install', '--yes', 'postgresql');
}

const usesOwnDatabase = process.argv.includes('--unless-configured') && process.env.DATABASE_URL;
if (!usesOwnDatabase && !findPostgresPrograms()) {
  const installed = installFromCondaForge() || installFromDebian();
  if (!installed || !findPostgresPrograms()) {
    console.error(INSTALL_HINT);
    process.exit(1);
  }
}
