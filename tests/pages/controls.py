"""Drives the controls that several pages have. A "hand" is "mouse" or "keyboard"."""
from selenium.webdriver import Keys

from browser import assert_shows

HANDS = "mouse", "keyboard"


def rows_of(browser, table):
    """Returns the texts of the cells of each visible row, without the rows of details."""
    return browser.each(f"{table} > tbody > tr:not(.more)",
                        "[...it.cells].map(cell => cell.textContent)")


def assert_rows_show(rows, expected):
    """An expected cell is a text, a number that the cell must show, or ... for anything."""
    assert len(rows) == len(expected), (rows, expected)
    for row, values in zip(rows, expected):
        for text, value in zip(row, values):
            if isinstance(value, str):
                assert text == value, (row, values)
            elif value is not ...:
                assert_shows(text, value)


def sort_by(browser, hand, table, heading):
    browser.use(hand, f"{table} > thead button", heading)
    return rows_of(browser, table)


def check_sorting(browser, hand, table, heading, values):
    """The values are those of that column in all rows, of which the table shows up to 15. The
    column must not be the one that the table was last sorted by."""
    column = browser.each(f"{table} > thead th").index(heading)
    for order in "descending", "ascending":
        rows = sort_by(browser, hand, table, heading)
        expected = sorted(values, reverse=order == "descending")[:15]
        assert_rows_show([[row[column]] for row in rows], [[value] for value in expected])
        assert browser.each(f"{table} > thead [aria-sort={order}]") == [heading]


def read_chart(browser, hand, chart, marks):
    """Returns what the readout says for the marks of those numbers."""
    texts = []
    for number in marks:
        element = browser.find(chart)
        if hand == "mouse":
            browser.actions().click(browser.each(f"{chart} [title]", "it")[number]).perform()
        else:
            browser.press(element, Keys.HOME, *[Keys.ARROW_RIGHT] * number)
        texts.append(browser.run("return arguments[0].nextElementSibling.textContent", element))
    return texts


def copied_text(browser, hand, text):
    """Presses the button beside that element, and pastes the clipboard into a new field."""
    browser.use(hand, f"{text} + .copy")
    browser.wait_until(lambda: browser.each(f"{text} + .copy")[0] == "Copied")
    field = browser.run("return document.body.appendChild(document.createElement('textarea'))")
    field.send_keys(Keys.CONTROL, "v")
    return browser.run("arguments[0].remove(); return arguments[0].value", field)


def is_in_view(browser, selector):
    return browser.each(selector, "it.getBoundingClientRect().top >= 0 && "
                        "it.getBoundingClientRect().top < innerHeight") == [True]
