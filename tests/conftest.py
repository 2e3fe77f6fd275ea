import gc
import os

import pytest
from django.core.management import call_command
from django.core.management.commands import flush
from django.db import connection
from django.db.backends.postgresql import operations as postgresql
from hypothesis import settings

from casino.auditlog import log
from casino.backoffice.staff_log.targets import KINDS
from casino.core.db import triggers
from tests.support.installation import new_database
from tests.support.live_room import Room
from tests.support.migrated import copy_migrated, load_migrated
from tests.support.table_client import Client

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a module's server go to one worker. The order stays Django's: those that commit come late."""
    for item in items:
        fixtures = item._fixtureinfo.name2fixturedefs
        if shared := sorted(name for name, definitions in fixtures.items() if definitions[-1].scope == "module"):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}.{item.path.stem}.{shared[0]}"))


def pytest_configure():
    gc.set_threshold(200_000)


def pytest_collection_finish():
    """The collector would go through all that has been imported, again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """The settings already name a database for each worker. It starts out migrated."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        copy_migrated(name)  # its folder is removed at exit
        yield
        return
    with new_database(name) as url:
        load_migrated(url)
        yield
        connection.close_pool()


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Or Django would replace that database with an empty one."""
    return True


@pytest.fixture(scope="session", autouse=True)
def flush_past_the_guards():
    """Django empties the database after a test that commits, which the ledger's triggers would refuse."""
    handle = flush.Command.handle

    def unguarded(self, **options):
        """Nothing uses Django's permissions, which it would take longer to create again than to flush."""
        with triggers.lifted(connection):
            handle(self, **options | {"inhibit_post_migrate": True})

    def deleting(self, style, tables, **options):
        """TRUNCATE would make and sync a new file for every table and index."""
        return [f"DELETE FROM {self.quote_name(table)}" for table in tables]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(postgresql.DatabaseOperations, "sql_flush", deleting)
        patch.setattr(flush.Command, "handle", unguarded)
        yield


@pytest.fixture(scope="session", autouse=True)
def every_logged_target_is_of_its_actions_kind():
    """Otherwise the log's page would name the wrong thing."""
    draft = log.draft

    def checked(*, action, target=None, **details):
        assert target is None or isinstance(target, KINDS[action.target_kind].model), action
        return draft(action=action, target=target, **details)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(log, "draft", checked)
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI no test may be skipped. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="module")
def running_room(django_db_setup, django_db_blocker, tmp_path_factory):
    """The database is emptied once, when the servers have stopped, and not under their feet after each test."""
    with (tmp_path_factory.mktemp("room") / "log").open("w") as output, pytest.MonkeyPatch.context() as patch:
        patch.setattr(flush.Command, "handle", lambda self, **options: None)
        room = Room(output)
        yield room
        room.stop()
    with django_db_blocker.unblock():
        call_command("flush", interactive=False)


@pytest.fixture
def room(running_room, transactional_db):
    """A real server, shared by the tests of one module."""
    return running_room


@pytest.fixture
def connect(room):
    clients = []

    def connect(table, player, url=None, **options):
        clients.append(Client(url or room.url, table, player, **options))
        return clients[-1]

    yield connect
    for client in clients:
        client.socket.close()
