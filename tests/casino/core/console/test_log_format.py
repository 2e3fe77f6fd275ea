import asyncio
import gc
import logging

import pytest
from celery import shared_task
from django.db import OperationalError

from casino.core.console.log_format import RedactingFormatter

CARDS = "As Kd Qh Jc Ts"
logger = logging.getLogger(__name__)


@shared_task
def misdeal(cards):
    raise ValueError(cards)


def as_an_argument():
    logger.error("Failed: %s", ValueError(CARDS))


def as_the_message():
    logger.error(ValueError(CARDS))


def as_a_cause():
    try:
        raise OSError("Connection refused") from ExceptionGroup("", [ValueError(CARDS)])
    except OSError:
        logger.exception("Failed")


def in_a_celery_task():
    misdeal.apply([CARDS])


def in_a_forgotten_asyncio_task():
    async def fail():
        raise ValueError(CARDS)

    async def forget():
        await asyncio.wait([asyncio.create_task(fail())])

    asyncio.run(forget())
    gc.collect()


@pytest.mark.parametrize(
    "fault", [as_an_argument, as_the_message, as_a_cause, in_a_celery_task, in_a_forgotten_asyncio_task]
)
def test_an_error_is_named_and_not_quoted(caplog, fault):
    fault()
    assert CARDS in caplog.text, "as a plain formatter has it"
    text = "\n".join(map(RedactingFormatter().format, caplog.records))
    assert "ValueError" in text
    assert CARDS not in text


def test_an_outage_keeps_its_reason_and_loses_its_secrets(caplog, settings):
    settings.REDIS_URL = "redis://:open%2Fsesame@cache"
    logger.error("%s", OperationalError(f"refused open/sesame, {settings.SECRET_KEY}\nDETAIL: {CARDS}"))
    assert RedactingFormatter().format(caplog.records[0]).endswith("OperationalError: refused [hidden], [hidden]")
