// Given to `node --import`. It puts a recording module in front of the one that declares statements.
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context);
  if (!resolved.url.endsWith('/database/statement.js')) return resolved;
  const source = `
    import * as real from '${resolved.url}?real';
    const recording = (declare) => (text) => ((globalThis.statements ??= []).push(text), declare(text));
    export const [statement, prepared] = [recording(real.statement), recording(real.prepared)];`;
  return { url: `data:text/javascript,${encodeURIComponent(source)}` };
}
