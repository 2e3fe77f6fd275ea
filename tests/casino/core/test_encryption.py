import pytest

from casino.core.encryption import Damaged, MissingKey, decrypt, decrypt_text, encrypt, encrypt_text


def test_a_value_differs_each_time_and_comes_back_only_for_its_purpose():
    first, second = (encrypt(b"As Kd", b"deck") for _ in range(2))
    assert first != second and b"As Kd" not in first
    assert decrypt(first, b"deck") == decrypt(second, b"deck") == b"As Kd"
    with pytest.raises(Damaged):
        decrypt(first, b"webhook secret")


def test_no_cut_or_changed_value_is_read():
    value = encrypt(b"As Kd", b"deck")
    for at in range(len(value)):
        with pytest.raises(Damaged):
            decrypt(value[:at], b"deck")
        with pytest.raises((Damaged, MissingKey)):
            decrypt(value[:at] + bytes([value[at] ^ 1]) + value[at + 1 :], b"deck")


def test_a_fallback_key_reads_and_never_writes(settings):
    old_key, old = settings.SECRET_KEY, encrypt_text("Zoë", b"name")
    settings.SECRET_KEY = "new"
    with pytest.raises(MissingKey):
        decrypt_text(old, b"name")
    settings.SECRET_KEY_FALLBACKS = ["another", old_key]
    new = encrypt_text(decrypt_text(old, b"name"), b"name")
    settings.SECRET_KEY_FALLBACKS = []
    assert decrypt_text(new, b"name") == "Zoë"
