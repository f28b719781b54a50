import { type Kysely, sql } from "kysely";

const NAME = 'text collate "C"';

const STATEMENTS: readonly string[] = [
  // Projections of the ledger.
  `alter table sessions add account_organization ${NAME}`,
  `alter table invocations add policy ${NAME}`,
  `create table mentions (
    index bigint not null, at timestamptz not null, kind ${NAME} not null, subject ${NAME} not null,
    primary key (index, subject)
  )`,
  "create index mentions_by_subject on mentions (kind, subject)",
  `create table rotations (index bigint primary key, at timestamptz not null, note text not null)`,
  `create table erasures (
    index bigint not null, at timestamptz not null, actor ${NAME} not null,
    first bigint not null unique, last bigint not null, primary key (index, first)
  )`,

  // A digest of each target lives in the content's own row, so that erasure takes it too.
  `alter table contents add targets text[] collate "C" not null default '{}'`,

  // The search index, which is filled behind the writers. See audit/search/marks.ts.
  `create table search_spans (span integer primary key, earliest ${NAME} not null, latest ${NAME} not null)`,
  `create table search_marks (
    facet ${NAME} not null, value ${NAME} not null, block integer not null, bits bit(256) not null,
    primary key (facet, value, block)
  )`,
  "drop index decisions_by_project, decisions_by_task, invocations_by_project, invocations_by_task",
  "create index sessions_by_conversation on sessions (conversation, index)",
  "create index approvals_by_task on approvals (task, index)",
  "create index standing_grants_of_task on standing_grants (task, index)",
  "create index votes_by_caller on votes (caller)",

  // An erasure's row deletes the content, so that the two cannot come apart.
  `create function erase_contents() returns trigger language plpgsql as $$
    begin
      if exists (
        select from (select index, jsonb_agg(jsonb_build_array(first, last)) as ranges from added group by index) as claim
        where not exists (
          select from entries where entries.index = claim.index
            and body::jsonb @> jsonb_build_object('type', 'content.erased', 'ranges', claim.ranges)
        )
      ) then raise exception 'An erasure that no ledger entry records is refused.'; end if;
      delete from contents where index = any(array(select generate_series(first, last) from added));
      return null;
    end $$`,
  `create trigger erase after insert on erasures referencing new table as added
    for each statement execute function erase_contents()`,
  `create function check_erased() returns trigger language plpgsql as $$
    begin
      if exists (
        select from gone where gone.index >
          coalesce((select last from erasures where first <= gone.index order by first desc limit 1), -1)
      ) then raise exception 'Content leaves the ledger only by a recorded erasure: DELETE on contents is refused.'; end if;
      -- Waits for an indexer that may have read this content before it was deleted.
      lock table search_spans in exclusive mode;
      with marked as (
        select index, targets, unnest(array['decisions.target', 'approvals.target']) as facet from gone
        union all select i.index, targets, 'invocations.target' from gone join decisions d using (index)
          join invocations i on i.claimed_receipt_id = 'rcp' || substr(d.id, 4) and i.receipt_id is not null
      ), lost as (
        select facet, value, (index / 256)::integer as block, bit_or(set_bit(0::bit(256), (index % 256)::integer, 1)) as bits
        from marked, unnest(targets) value group by 1, 2, 3
      ), emptied as (
        delete from search_marks m using lost
        where (m.facet, m.value, m.block) = (lost.facet, lost.value, lost.block) and m.bits & ~lost.bits = 0::bit(256)
      )
      update search_marks m set bits = m.bits & ~lost.bits from lost
      where (m.facet, m.value, m.block) = (lost.facet, lost.value, lost.block) and m.bits & ~lost.bits <> 0::bit(256);
      return null;
    end $$`,
  `create trigger only_erasure after delete on contents referencing old table as gone
    for each statement execute function check_erased()`,
  `create trigger append_only before update or truncate on contents
    for each statement execute function refuse_change()`,
  `create trigger append_only before update or delete or truncate on erasures
    for each statement execute function refuse_change()`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
