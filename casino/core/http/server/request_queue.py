"""Makes requests take turns, so that a crowd of them leaves threads, connections and CPU for everything else."""

from asyncio import Semaphore
from contextlib import AsyncExitStack
from typing import Any
from weakref import WeakValueDictionary

AT_ONCE = 2


class RequestQueue:
    """A request under one of `prefixes` waits here, before Django gives it a thread.

    It joins the queue only once its body has arrived, so a slow sender holds nobody up. Each address has at most
    `AT_ONCE` places in the common queue, so a flood from one delays the others by a turn or two. Posts have a
    queue to themselves, since they are the slow ones.
    """

    def __init__(self, application: Any, prefixes: tuple[str, ...]) -> None:
        self.application, self.prefixes = application, prefixes
        self.common = {is_post: Semaphore(AT_ONCE) for is_post in (True, False)}
        self.by_address = WeakValueDictionary[tuple[str, bool], Semaphore]()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not scope["path"].startswith(self.prefixes):
            await self.application(scope, receive, send)
            return
        address, _ = scope.get("client") or ("", 0)
        is_post = scope["method"] == "POST"
        own = self.by_address.setdefault((address, is_post), Semaphore(AT_ONCE))
        turn = AsyncExitStack()

        async def receive_and_wait() -> Any:
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                await turn.enter_async_context(own)
                await turn.enter_async_context(self.common[is_post])
            return message

        async def leave_and_send(message: Any) -> None:
            await turn.aclose()  # nor does a slow reader
            await send(message)

        async with turn:
            await self.application(scope, receive_and_wait, leave_and_send)
