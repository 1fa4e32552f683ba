import { peerProgram } from '../../bench/rig.ts';
import { plan, transfer } from '../support/requests.ts';
import { startFleet } from './fleet.ts';
import { countPlans, storm } from './storm.ts';

const KINDS = [
  'kill -9 of an API',
  'PostgreSQL crash',
  'killed connections',
  'lost commit acknowledgement',
  'frozen API',
];

/** The same clients, and the faults that can touch it, against "look up, handle, record", which only creates plans. */
export async function chaosAgainstBaseline(options) {
  const fleet = await startFleet();
  try {
    for (let count = 0; count < 2; count++)
      await fleet.add(fleet.apis, {}, [], peerProgram('baseline'));
    const result = await storm(fleet, 'none', { ...options, kinds: KINDS }, ({ post }, name) =>
      post(['/api/plans', plan([transfer('1')], { creator: name }), { key: name }]),
    );
    const { serverErrors, differingAnswers } = result.tally;
    const counts = await countPlans(fleet.world, result.operations);
    return {
      ...result,
      breaches: {
        ...counts,
        'differing answers to one key': differingAnswers,
        'answers of 500': serverErrors,
      },
    };
  } finally {
    await fleet.stop();
  }
}
