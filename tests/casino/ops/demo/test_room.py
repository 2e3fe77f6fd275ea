import pytest
from django.core.management import CommandError, call_command

from casino.ops.demo.room import prepare_demo
from tests.support.factories import make_table


def test_a_restart_signs_visitors_out_unless_the_password_stays(db, settings, client):
    settings.DEMO = True
    make_table()  # so that the demo's history is not built
    assert {each.password for each in prepare_demo("kept")} == {"kept"}
    assert client.login(username="guest", password="kept")
    prepare_demo("kept")
    assert client.get("/wallet/").status_code == 200
    prepare_demo()
    assert client.get("/wallet/").status_code == 302


def test_a_real_room_takes_no_demo_password():
    with pytest.raises(CommandError, match="needs --demo"):
        call_command("serve", "--demo-password", "kept")
