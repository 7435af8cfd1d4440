"""Rules that make errors, and ways to read an open report."""

RULES = """
demote new_entity 1: true
promote same_head 2: m1h.lemma == m2h.lemma && m2h.pos == pos.N
promote pronoun 1.5: m2h.pos == pos.PRON
"""


def markable(page, side, sentence, text):
    cell = page.locator(f"#text tbody tr:nth-child({sentence}) [data-side={side}]")
    return cell.locator(".m", has_text=text).last


def selected(page):
    side = page.locator("td:has(.selected)").first.get_attribute("data-side")
    return side, page.inner_text("#panel h3").split("”")[0][1:]


def explained(page):
    """The open document, and the markable that is explained."""
    document = page.input_value("#chooser").split(" ·")[0]
    return document, selected(page)[1] if page.locator("#panel h3").count() else None
