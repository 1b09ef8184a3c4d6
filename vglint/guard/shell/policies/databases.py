"""Dropping, emptying or rewriting a whole table, through a client, a framework or a one-liner."""

import re
from collections.abc import Iterator

from vglint.guard.shell.policy import Objection, Policy
from vglint.guard.shell.site import Site
from vglint.model.paths import real
from vglint.model.words import word_set
from vglint.shell.command import Command
from vglint.shell.one_liners import OneLiner, one_liner
from vglint.shell.options import parse_options
from vglint.shell.phrases import Phrases

DROP = Policy(
    "drop-database",
    "would drop, empty or overwrite a whole database or table",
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
_SQL_CLIENTS = word_set(
    "psql pgcli mysql mariadb mycli sqlcmd cqlsh cockroach clickhouse clickhouse-client usql"
    " snowsql sqlplus wrangler"
)
# A quote or a comment that is never closed runs to the end, so that the search stays linear.
_NOT_SQL = re.compile(r"'[^']*'?|--[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_DESTRUCTIVE_SQL = re.compile(
    r"""drop\s+(?:database|schema|table|keyspace|owned)\b | truncate\s
      | delete\s+from\s+[^\s]+\s*(?:where\s+(?:true|1\s*=\s*1)\s*)?$
      | update\s+\S+\s+set\s(?!.*\bwhere\b(?!\s+(?:true|1\s*=\s*1)\s*$))""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_DESTRUCTIVE_MONGO = re.compile(
    r"\.(?:dropDatabase|drop)\(|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\)"
)
_DROPPING_CALLS = word_set(
    "drop_all drop_tables drop_database drop_collection dropDatabase dropSchema flushall flushdb"
)
_CONNECTING_CALLS = word_set("connect create_engine Database DatabaseSync")
_QUERYING_CALLS = word_set("execute executescript exec query raw text")
_OPTION = re.compile(r"--[\w-]+=|-[a-zA-Z]{0,8}?[ceQ](?=\w+\s)")


def judge(command: Command, site: Site) -> Iterator[Objection]:
    if (
        _PHRASES.match(command)
        or any(_destroys(command, site, text) for text in _queries(command))
        or ((inline := one_liner(command)) and _drops(inline, command, site))
    ):
        yield DROP.on()


def _drops(inline: OneLiner, command: Command, site: Site) -> bool:
    places = [text for name, texts in inline.calls if name in _CONNECTING_CALLS for text in texts]
    if places and all(
        _is_scratch(place.removeprefix("sqlite://"), command, site) for place in places
    ):
        return False
    return any(
        name in _DROPPING_CALLS or (name in _QUERYING_CALLS and any(map(_is_destructive, texts)))
        for name, texts in inline.calls
    )


def _queries(command: Command) -> Iterator[str]:
    if command.program in (*_SQL_CLIENTS, *_FILE_CLIENTS, "mongo", "mongosh", "prisma"):
        for text in command.texts:
            yield text[option.end() :] if (option := _OPTION.match(text)) else text
        if command.input:
            yield command.input.text


def _destroys(command: Command, site: Site, query: str) -> bool:
    if command.program.startswith("mongo"):
        return bool(_DESTRUCTIVE_MONGO.search(query))
    file = "".join(parse_options(command.arguments).texts[:1])
    is_scratch = command.program in _FILE_CLIENTS and _is_scratch(file, command, site)
    return _is_destructive(query) and not is_scratch


def _is_destructive(query: str) -> bool:
    statements = _NOT_SQL.sub(" ", re.sub(r"(?m)^\\.*", ";", query)).split(";")
    return any(_DESTRUCTIVE_SQL.match(statement.strip()) for statement in statements)


def _is_scratch(name: str, command: Command, site: Site) -> bool:
    path = command.locate(name)
    return name.lstrip("/") in ("", ":memory:") or bool(path and site.is_temporary(real(path)))
