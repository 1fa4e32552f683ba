import pg from 'pg';
import { startCluster, withParts } from './cluster.ts';
import { runCli } from './processes.ts';

/** One cluster for the run, with a migrated database that each file clones. */
export default async function setup(project) {
  const cluster = await startCluster();
  const admin = new pg.Client(cluster.url);
  await admin.connect();
  await admin.query('CREATE DATABASE migrated');
  await admin.query('ALTER SYSTEM SET max_connections = 400');
  await admin.end();
  const DATABASE_URL = withParts(cluster.url, { pathname: 'migrated' });
  const { code, stderr } = await runCli({ DATABASE_URL }, 'migrate');
  if (code !== 0) throw new Error(stderr);
  cluster.crash();
  await cluster.restart();
  project.provide('clusterUrl', cluster.url);
  return cluster.remove;
}
