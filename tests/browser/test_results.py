"""The Results page, on the results that are shipped."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import card_data, press
from tremula.base.folders import DATA


def test_the_tables_and_verdicts_come_from_the_shipped_scores(visit):
    scores = pd.read_csv(DATA / "results" / "light" / "scores.csv")
    means = scores.groupby("system")["mom_uas"].mean()
    page = visit("results")
    claims = card_data(page, "claims-csv")
    confirmed = (claims["low"] > 0).sum()
    expect(page.get_by_text(f"We confirm {confirmed} of {len(claims)} claims")).to_be_visible()
    expect(page.locator(".claims tbody tr")).to_have_count(len(claims))

    press(page, "tab", "Lightly supervised")
    row = page.locator(".st-key-table-light").get_by_role("row", name="MFN")
    expect(row).to_contain_text(f"{means['MFN'] - means['1-best']:+.1f}+1.5")
    table = card_data(page, "table-light").set_index("system")
    assert table["mom_mean"]["K-best"] == pytest.approx(means["K-best"])
    expect(page.locator(".st-key-languages g.xtick")).to_have_count(scores["language"].nunique())
    expect(page.locator(".js-plotly-plot")).to_have_count(5)

    press(page, "tab", "Constituency")
    first = card_data(page, "constituency-vocabularies").iloc[0]
    expect(page.get_by_role("row", name="Tags")).to_contain_text(f"{first['Test F1']:.1f}")
