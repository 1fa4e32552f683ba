/** To the service, a clock that is set back looks as if every stored time had moved forward. `named` narrows that to some tables. */
export async function setClockBack(world, interval, schemas, named = '') {
  const tables = await world.sql(
    `SELECT format('%I.%I', table_schema, table_name) AS name, array_agg(column_name::text) AS columns
     FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
     WHERE table_schema = ANY ($1) AND table_type = 'BASE TABLE' AND table_name ~ $2
       AND (data_type = 'timestamp with time zone' OR column_name = 'execution_date') GROUP BY 1`,
    [schemas, named],
  );
  const updates = tables.map(
    ({ name, columns }) =>
      `UPDATE ${name} SET ${columns.map((column) => `${column} = ${column} + interval '${interval}'`)}`,
  );
  await world.sql(`SET LOCAL session_replication_role = replica; ${updates.join('; ')}`);
}
