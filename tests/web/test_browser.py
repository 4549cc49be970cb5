import os
import shutil

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and chromedriver")


@pytest.fixture
def browser(address, tmp_path):
    options = webdriver.ChromeOptions()
    for argument in ["--headless", "--disable-dev-shm-usage", *["--no-sandbox"] * (os.getuid() == 0)]:
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": 390, "height": 1400, "touch": False}}
    )
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.get(address)
        yield driver


def until(browser, condition):
    return WebDriverWait(browser, 60, 0.1, [StaleElementReferenceException]).until(lambda _: condition())


def shown(browser, path):
    return [element for element in browser.find_elements(By.XPATH, path) if element.is_displayed()]


def press(browser, words, tag="button"):
    until(browser, lambda: shown(browser, f"//{tag}[normalize-space()='{words}'][not(@tabindex='-1') or @role='tab']"))[
        0
    ].click()


def results(browser):
    return [cell.text for cell in shown(browser, "//table//td[1]")]


def test_on_a_phone_coin_keep_download_and_vary(browser, address, tmp_path):
    press(browser, "Coin")
    first = until(browser, lambda: results(browser))
    assert len(first) == 10
    press(browser, first[0], "label")
    press(browser, "More like my favourites")
    until(browser, lambda: results(browser) and first[0] not in results(browser))
    press(browser, "Download favourites")
    until(browser, (tmp_path / "unembed.csv").exists)
    assert (tmp_path / "unembed.csv").read_text() == f"text\n{first[0]}\n"
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 390

    press(browser, "Sample")
    box = until(browser, lambda: shown(browser, "//label[contains(., 'Begin with')]//input"))[0]
    box.send_keys("<b>${1+1}{{x}}")
    press(browser, "Write sentences")
    assert until(browser, lambda: results(browser))[0].startswith("<b>${1+1}{{x}}")
    assert not shown(browser, "//table//b")
    fetched = browser.execute_script(
        "return performance.getEntriesByType('resource').filter(e => e.responseStatus).map(e => e.name)"
    )
    assert [name for name in fetched if not name.startswith(address)] == []
