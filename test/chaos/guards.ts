/** The service has no switch for its guards, so the run takes them out of its own database. */
export const GUARDS = {
  'plan-keys': {
    fault: 'broken key table',
    breach: 'doubled plans',
    afterMigration: 'DROP INDEX plans_one_per_key',
  },
  hold: {
    fault: 'restore from a dump',
    breach: 'bank files taken twice',
    afterRestore: `DELETE FROM live_stamp;
      INSERT INTO live_stamp (stamp) VALUES (pg_current_xact_id()::xid || ' ' || 'live_stamp'::regclass::oid)`,
  },
};
