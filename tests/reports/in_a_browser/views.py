"""Finds and opens the parts of a report that a browser shows."""


def addresses(page):
    return page.locator(".view:visible td.main a")


def tally(page):
    return page.locator(".view:visible [role=status]")


def part_of_page(page, heading):
    return page.locator("dialog section", has=page.locator("h3", has_text=heading))


async def go(page, route):
    await page.evaluate("route => { location.hash = route; }", route)
