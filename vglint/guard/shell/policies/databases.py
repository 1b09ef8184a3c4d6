"""Dropping or emptying a database, through its client or a framework."""

import re
from collections.abc import Iterator

from vglint.guard.shell.command import Command
from vglint.guard.shell.options import parse_options
from vglint.guard.shell.phrases import Phrases
from vglint.guard.shell.policy import Objection, Policy, name_set
from vglint.guard.shell.site import Site, real

DROP = Policy(
    "drop-database",
    "would drop or empty a database or table",
    "take a dump first, or make a new database for this work",
)
_PHRASES = Phrases(
    """
    dropdb|pg_dropcluster
    mysqladmin|mariadb-admin drop
    redis-cli|valkey-cli|keydb-cli [fF][lL][uU][sS][hH]*
    mongorestore --drop
    prisma migrate reset
    prisma db push --force-reset|--accept-data-loss
    supabase db reset
    drizzle-kit push --force
    typeorm|mikro-orm schema:drop|schema:fresh|migration:fresh
    sequelize|sequelize-cli db:drop|db:migrate:undo:all
    knex migrate:rollback --all
    rails|rake * db:drop*|db:reset*|db:purge*
    npm|pnpm|yarn|bun run db:drop|db:reset|db:wipe
    pnpm|yarn|bun db:drop|db:reset|db:wipe
    rails|rake db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load|db:truncate_all
    artisan migrate:fresh|migrate:reset|migrate:refresh|db:wipe
    console doctrine:database:drop|doctrine:schema:drop
    manage.py|django-admin flush|reset_db
    manage.py|django-admin migrate * zero
    alembic downgrade base
    flask db downgrade base
    mix ecto.drop|ecto.reset
    diesel|sqlx database|db reset|drop
    cargo sqlx database|db reset|drop
    sea-orm-cli migrate fresh|reset|refresh
    dotnet ef database drop
    flyway clean
    liquibase drop-all|dropAll
    dbmate|migrate drop
    goose reset
    heroku pg:reset
    turso db destroy
    """
)
_FILE_CLIENTS = ("sqlite3", "duckdb")
_SQL_CLIENTS = name_set(
    "psql pgcli mysql mariadb mycli sqlcmd cqlsh cockroach clickhouse clickhouse-client usql"
    " snowsql sqlplus wrangler"
)
# A quote or a comment that is never closed runs to the end, so that the search stays linear.
_NOT_SQL = re.compile(r"'[^']*'?|--[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_DESTRUCTIVE_SQL = re.compile(
    r"""drop\s+(?:database|schema|table|keyspace|owned)\b | truncate\s
      | delete\s+from\s+[^\s]+\s*(?:where\s+(?:true|1\s*=\s*1)\s*)?$""",
    re.IGNORECASE | re.VERBOSE,
)
_DESTRUCTIVE_MONGO = re.compile(
    r"\.(?:dropDatabase|drop)\(|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\)"
)
_OPTION = re.compile(r"--[\w-]+=|-[a-zA-Z]{0,8}?[ceQ](?=\w+\s)")


def judge(command: Command, site: Site) -> Iterator[Objection]:
    if _PHRASES.match(command) or any(_destroys(command, site, text) for text in _queries(command)):
        yield DROP.on()


def _queries(command: Command) -> Iterator[str]:
    if command.program in (*_SQL_CLIENTS, *_FILE_CLIENTS, "mongo", "mongosh", "prisma"):
        for text in command.texts:
            yield text[option.end() :] if (option := _OPTION.match(text)) else text
        if command.input:
            yield command.input.text


def _destroys(command: Command, site: Site, query: str) -> bool:
    if command.program.startswith("mongo"):
        return bool(_DESTRUCTIVE_MONGO.search(query))
    statements = _NOT_SQL.sub(" ", re.sub(r"(?m)^\\.*", ";", query)).split(";")
    is_destructive = any(_DESTRUCTIVE_SQL.match(statement.strip()) for statement in statements)
    return is_destructive and not _is_scratch(command, site)


def _is_scratch(command: Command, site: Site) -> bool:
    if command.program not in _FILE_CLIENTS:
        return False
    name = next(iter(parse_options(command.arguments).texts), ":memory:")
    path = command.locate(name)
    return name == ":memory:" or bool(path and site.is_temporary(real(path)))
