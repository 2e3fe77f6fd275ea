"""0.1.0 stored "[#3]" in place of a name, in any text. That must go on reading as the player's username."""

import gzip
import json

from casino.ops.backup import archive
from tests.stored_rooms.write import FOLDER

AT = "2026-03-04 20:00:00+00:00"
CHANGED = {  # in each model's first row
    "api.apikey": {"name": "Key of [#3]"},
    "cashier.receipt": {"reference": "Cheque of [#3]", "reason": "Because of [#3]"},
    "gameplay.dispute": {"complaint": "Blame [#3]"},
    "room.logentry": {"why": "Asked by [#3]", "after": {"returned": "20 to [#3]"}},
    "room.notice": {"text": "Hello, [#3]"},
}
ADDED = {
    "api.answer": {"digest": "d", "fingerprint": "f", "status": 201, "body": '{"number":1,"reason":"A copy"}'},
    "cashier.approval": {
        "id": 1,
        "key": "promotion:old",
        "kind": "promotion",
        "player_id": 3,
        "chips": 5000,
        "status": "declined",
        "reason": "A gift to [#3]",
        "answer": "Not to [#3]",
        "requested_at": AT,
        "decided_at": AT,
        "decider_id": 1,
    },
    "players.note": {"id": 1, "player_id": 4, "author_id": 1, "key": "k", "text": "Knows [#3]", "written_at": AT},
}
SAID = [
    "sold 1,000 chips to Renamed for US$250.00 by cash, on receipt 1.",
    "reversed receipt 3, of 40 chips (US$10.00 by cash) for Renamed, on receipt 4.",
    "closed shift 1, with US$724.40 counted and US$725.00 expected.",
    "posted a drawer as US$0.60 short, on receipt 14.",
    "the ante from 10 to 20 and the game from California",
    "with 60 chips in the pot, and returned 20 to ",
]
READ = """
from django.test import Client
from django.utils.html import strip_tags
from casino.accounting.api.models import StoredResponse
from casino.auditlog.models import LogEntry
from casino.backoffice.staff_log.wording import rows
from casino.players.models import Player
from casino.room.models import TwoPersonChange
from tables.models import VoidedHand
from tests.casino.accounting.api.calling import Api
from tests.support.factories import make_staff

Player.objects.filter(pk=3).update(username="Renamed")
staff_client, own, api = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost"), Api()
api.client.defaults["SERVER_NAME"] = "localhost"
staff_client.force_login(reader := make_staff(name="Reader"))
own.force_login(Player.objects.get(pk=3))
paths = "/integrations/ /receipts/1/ /disputes/ /log/?q=asked+Renamed /approvals/ /players/4/ /accounting/entries/"
result = {
    "pages": strip_tags("".join(staff_client.get(path).text for path in paths.split()) + own.get("/notices/").text),
    "served": [api.read("receipts/1/")["reference"], api.read("approvals/1/")["answer"]],
    "memos": [each["memo"] for each in api.all("entries/")],
    "log": [[str(row.entry), strip_tags(row.sentence)] for row in rows(LogEntry.objects.order_by("pk"), reader)],
    "voids": [str(hand.log_entry) for hand in VoidedHand.objects.all()],
    "two_person": list(TwoPersonChange.objects.order_by("pk").values_list("enabled", flat=True)),
    "kept": json.loads(StoredResponse.objects.get().body),
}
"""


def assert_it_reads_as_it_did(room, folder):
    room.manage("restore", with_mentions(folder / "old.gz"))
    found = room.evaluate(READ)
    texts = [text for row in (*CHANGED.values(), *ADDED.values()) for text in row.values() if "[#3]" in str(text)]
    for text in (text["returned"] if isinstance(text, dict) else text for text in texts):
        assert text.replace("[#3]", "Renamed") in found["pages"]
    assert found["served"] == ["Cheque of [#3]", "Not to [#3]"]
    assert "Cup of [#3]" in found["memos"] and "· Sit-and-go" in found["pages"]
    assert found["kept"] == {"number": 1, "reason": ""}
    stored = [
        dict(zip(each.fields, row, strict=True))
        for each in archive.read(folder / "old.gz")
        if each.model == "room.logentry"
        for row in each.rows
    ]
    assert [words for words, _ in found["log"]][: len(stored)] == [entry["action"] for entry in stored]
    sentences = [sentence for _, sentence in found["log"][1 : len(stored)]]  # the first has had its values replaced
    assert not [sentence for words, sentence in found["log"][1 : len(stored)] if f"{words.lower()}:" in sentence]
    assert all(any(words in sentence for sentence in sentences) for words in SAID), sentences
    assert found["voids"] == ["Voided a hand"]
    assert (
        found["two_person"]
        == [entry["after"]["two_person"] for entry in stored if "two_person" in entry["after"]]
        != []
    )


def with_mentions(path):
    """Writes a copy of the stored backup that has a mention in each kind of text."""
    signature, header, *batches, end = gzip.decompress((FOLDER / "0.1.0/room.backup.gz").read_bytes()).splitlines()
    batches = [json.loads(each) for each in batches]
    for model, fields, rows in batches:
        for name, value in CHANGED.get(model, {}).items():
            rows[0][fields.index(name)] = value
        for row in rows if model == "ledger.entry" else []:
            if row[fields.index("memo")] == "Sit-and-go":  # in the open day, so no hash covers it yet
                row[fields.index("memo")] = "Cup of [#3]"
    batches += [[model, list(row), [list(row.values())]] for model, row in ADDED.items()]
    lines = [signature, header, *(json.dumps(each).encode() for each in batches), end, b""]
    path.write_bytes(gzip.compress(b"\n".join(lines)))
    return path
