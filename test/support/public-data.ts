import { existsSync } from 'node:fs';
import { ROOT } from './processes.ts';

/** Public ISO 20022 and ECB files, which the project does not redistribute. */
export const PUBLIC_DATA = process.env.PUBLIC_DATA_DIR ?? `${ROOT}../shared/data`;

export function requirePublicData(context) {
  context.skip(!existsSync(PUBLIC_DATA), 'PUBLIC_DATA_DIR names no folder of public sample files');
}
