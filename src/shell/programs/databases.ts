import { access, reportRun } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { READ } from "../syntax/shell.ts";
import { ACTS, actsBut, QUESTION } from "./kinds.ts";

/** Clients of databases and queues, and the tools that migrate them. */
export const DATABASES: UsageTable = {
  "psql, pgcli, pg_dump, pg_dumpall, pg_restore, pg_ctl, createdb, dropdb, createuser, dropuser, sqlcmd, sqlplus": ACTS,
  "mysql, mariadb, mysqladmin, mysqldump, mongo, mongosh, mongodump, mongorestore, mongoimport, mongoexport": ACTS,
  "cqlsh, clickhouse, clickhouse-client, cockroach, influx, snowsql, snow, etcdctl, cypher-shell, turso, pscale": ACTS,
  "kcat, kafka-topics, kafka-console-producer, rabbitmqctl, nats, celery, airflow, databricks, spark-submit": ACTS,
  pg_isready: QUESTION,
  "redis-cli, valkey-cli": { ...actsBut("ping|PING|info|INFO|dbsize|DBSIZE"), text: "-p -n" },
  "flyway, liquibase, dbmate, goose, atlas, sqitch": actsBut("info|status|validate|new"),
  alembic: actsBut("current|history|heads|branches|show|check|revision"),
  "drizzle-kit, knex, sequelize, typeorm, diesel, sqlx": actsBut("generate|check|migrate:(?:make|list|status)"),
  dbt: actsBut("parse|compile|ls|list|debug|deps|docs generate"),
  "sqlite3, duckdb": {
    longOptions: true,
    flag: "-readonly -header -noheader -column -json -csv -line -list -box -table -markdown -batch -bail -c",
    text: "-separator",
    handle: embedded,
  },
};

const ONLY_ASKS =
  /^\s*(?:(?:select|explain|describe)\b|pragma \w+_(?:info|list|check)\b|\.(?:tables|schema|indexes|headers|mode)\b[\w %]*$|$)/i;
const OPENS_MORE =
  /file\s*\(|load_|edit\s*\(|fsdir|read_|glob\s*\(|getenv|secrets|analyze|:\/\/|(?:from|join)\s*['"]|\n[^\S\n]*\./i;

/** A query of a database in a file reads that file. Anything else may change it, or run a program. */
function embedded(call: Call): undefined {
  const [file, ...given] = call.operands;
  const texts = given.length > 0 ? given.map(({ text }) => text) : [call.scope.input?.text ?? "unknown"];
  const onlyAsks =
    call.options.every(({ role }) => role !== undefined) &&
    !/^(?!:memory:)\w*:/.test(file?.text ?? "") &&
    texts.every((text) => !OPENS_MORE.test(text) && text.split(";").every((each) => ONLY_ASKS.test(each)));
  const words = call.operands.slice(0, 2).map(({ text }) => text);
  reportRun({ ...call, usage: { ...call.usage, nature: onlyAsks ? "local" : "outward" } }, words);
  if (file !== undefined) access(call, READ, file);
}
