import asyncio

from casino.core.http.server.request_queue import AT_ONCE, RequestQueue


class Visitors:
    """Requests to an application that answers each only when it is told to."""

    def __init__(self):
        self.queue = RequestQueue(self.application, ("/accounts/",))
        self.started, self.tasks, self.answers = [], [], asyncio.Semaphore(0)

    async def application(self, scope, receive, send):
        while (await receive())["more_body"]:
            await asyncio.Event().wait()
        self.started.append(scope["client"][0])
        await self.answers.acquire()
        await send({"type": "http.response.start"})

    async def come(self, address, count=1, path="/accounts/login/", method="POST", more_body=False):
        async def receive():
            return {"type": "http.request", "more_body": more_body}

        async def never_read(message):
            await asyncio.Event().wait()

        scope = {"method": method, "path": path, "client": (address, 1)}
        self.tasks += [asyncio.create_task(self.queue(scope, receive, never_read)) for _ in range(count)]
        await self.answer(0)

    async def answer(self, count):
        for _ in range(count):
            self.answers.release()
        for _ in range(50):  # turns of the loop, until everything waits
            await asyncio.sleep(0)


def test_a_crowd_takes_turns_and_another_address_passes_it():
    async def scene():
        visitors = Visitors()
        await visitors.come("club", 40)
        await visitors.come("home")
        assert visitors.started == ["club"] * AT_ONCE
        await visitors.answer(AT_ONCE)
        assert "home" in visitors.started
        await visitors.answer(40)
        assert len(visitors.started) == 41

    asyncio.run(scene())


def test_slow_senders_and_those_who_give_up_hold_nobody_up():
    async def scene():
        visitors = Visitors()
        await visitors.come("gone", 5)
        for task in visitors.tasks:
            task.cancel()
        await visitors.come("slow", 5, more_body=True)
        await visitors.come("home", AT_ONCE)
        await visitors.come("reader", method="GET")
        await visitors.come("cashier", path="/cashier/")
        assert visitors.started == ["gone"] * AT_ONCE + ["home"] * AT_ONCE + ["reader", "cashier"]

    asyncio.run(scene())
