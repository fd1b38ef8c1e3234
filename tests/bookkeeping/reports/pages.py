"""Reads pages as their user does."""

from django.urls import reverse
from lxml import html


def open_page(browser, name, shop, **query):
    return follow(browser, reverse(name, args=[shop.pk], query=query))


def follow(browser, address):
    response = browser.get(address)
    assert response.status_code == 200
    return html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def text_of(page, element_id):
    return words(page.get_element_by_id(element_id))


def amount_in(text):
    return int(text.replace("−", "-").replace("₩", "").replace(",", ""))
