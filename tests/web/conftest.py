import shutil

import pytest

from tests.web.servers import without_broker

# The browser talks to the test's own server, and to nothing else.
ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

# It only ends a test that hangs: a loaded machine may stall a browser for a long while.
PATIENCE_MS = 120_000


# Not for the session: Playwright keeps an event loop running, which would trouble other tests.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=ARGUMENTS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """The test fails if anything is left in its `.errors`."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(PATIENCE_MS)
    page.errors = []
    page.on("console", lambda message: page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    errors = list(page.errors)
    page.close()
    assert not errors


@pytest.fixture(params=[(1280, 720), (360, 700)], ids=["desktop", "phone"])
def any_page(page, request):
    page.set_viewport_size(dict(zip(("width", "height"), request.param, strict=True)))
    return page


@pytest.fixture
def brokerless(tmp_path):
    """For processes that must do without Redis."""
    with without_broker(tmp_path) as den:
        yield den
