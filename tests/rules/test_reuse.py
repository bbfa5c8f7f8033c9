"""Which requests --previous may send again, and which unchanged pages it loads all the same."""

import asyncio
import random
import time

import pytest

from render_crawler._engine.previous.samples import PageKind, Plan, Samples
from render_crawler._model.cookie import Cookie
from render_crawler._model.loading import Job
from render_crawler._model.visitor_state import Storage, VisitorState
from render_crawler._policy.repeatable_requests import is_repeatable
from render_crawler._policy.sources import SourceRequest

JOB = Job(url="https://example.com/")
STATE = VisitorState((Cookie("cart", "c4rt0123456789", "example.com"),), Storage(local={"user": '{"id":"ada-1815"}'}))
PRODUCT = PageKind("/product/*", "app")


@pytest.mark.parametrize(
    ("target", "headers", "expected"),
    [
        ("/api/items?page=2&lang=en", (), True),
        ("/api/items/1234567890123", (("accept", "application/json"),), True),
        ("/api/items?since=1500000000", (), True),
        (f"/api/items?_={time.time() * 1000:.0f}", (), False),
        ("/api/items?0.123456789012", (), False),
        ("/api/items?access_token=abc", (), False),
        ("/api/items", (("authorization", "Bearer abc"),), False),
        ("/api/items?for=ada-1815", (), False),
        ("/api/carts/c4rt0123456789", (), False),
        ("/api/items;jsessionid=1", (), False),
        ("https://ada:secret@api.example.com/items", (), False),
    ],
    ids=range(11),
)
def test_a_request_is_repeatable_unless_it_holds_a_secret_or_defeats_a_cache(target, headers, expected):
    assert is_repeatable(SourceRequest(target, "data", headers), JOB, STATE) is expected


async def plan_for(samples, kind, *, agrees=True):
    async with samples.plan(kind) as plan:
        if plan is Plan.SAMPLE:
            await asyncio.sleep(0)
            (samples.note_agreement if agrees else samples.note_disagreement)(kind)
        return plan


@pytest.mark.parametrize("seed", range(5))
async def test_a_kind_is_sampled_first_and_then_ever_more_seldom(seed):
    samples = Samples(random.Random(seed))

    plans = [await plan_for(samples, PRODUCT) for _ in range(5_000)]

    assert plans[:3] == [Plan.SAMPLE, Plan.SAMPLE, Plan.REUSE]
    assert 10 < plans.count(Plan.SAMPLE) < 60


async def test_no_page_is_reused_while_the_first_samples_of_its_kind_are_under_way():
    samples = Samples(random.Random(0))

    plans = await asyncio.gather(*(plan_for(samples, PRODUCT, agrees=False) for _ in range(10)))

    assert plans == [Plan.SAMPLE] * 2 + [Plan.LOAD] * 8
    assert await plan_for(samples, PageKind("/blog/*", "app")) is Plan.SAMPLE


async def test_a_site_whose_every_page_is_another_kind_is_mostly_reused():
    samples = Samples(random.Random(0))

    plans = [await plan_for(samples, PageKind("/*", str(number))) for number in range(1_000)]

    assert 50 <= plans.count(Plan.SAMPLE) <= 62
