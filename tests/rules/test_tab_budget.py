import math

import pytest

from render_crawler._browser.process import tab_budget
from render_crawler._model.options import Options


@pytest.mark.parametrize(("descriptors", "tabs", "origins"), [(64, 1, 8), (256, 4, 10.75), (math.inf, 24, math.inf)])
def test_a_large_machine_opens_no_more_than_the_browser_has_descriptors_for(monkeypatch, descriptors, tabs, origins):
    monkeypatch.setattr(tab_budget, "usable_cores", lambda: 16)
    monkeypatch.setattr(tab_budget, "usable_memory", lambda: 100 * tab_budget.TAB_BYTES)
    monkeypatch.setattr(tab_budget, "browser_descriptors", lambda: descriptors)

    budget = tab_budget.TabBudget(Options())

    assert (budget.tabs, budget.origins_per_tab) == (tabs, origins)
