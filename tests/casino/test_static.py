import gzip

SCRIPT = "/static/gameplay/js/main.js"


def test_static_text_is_compressed_and_still_revalidates(client, db):
    plain = client.get(SCRIPT)
    packed = client.get(SCRIPT, headers={"accept-encoding": "gzip"})
    assert gzip.decompress(packed.getvalue()) == plain.getvalue()
    again = client.get(SCRIPT, headers={"accept-encoding": "gzip", "if-none-match": packed["ETag"]})
    assert again.status_code == 304
