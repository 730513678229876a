import pytest

from quoth.errors import NeedsBrowser, Unreadable
from quoth.readers.html import read

URL = "https://example.org/story"
PROSE = "<p>The river floods every spring, and the farmers on its banks have learned to plant their barley late.</p>"
FRAME = "<nav><a href=/>Home</a> <a href=/in>Log in</a></nav>{}<footer>© 2024 The Post. All rights reserved.</footer>"
BANNER = "<div><p>We use cookies to improve your experience.</p><button>Accept all</button></div>"
NOT_FREE = '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'


def page(title, body):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>".encode()


@pytest.mark.parametrize(
    ("title", "body", "reason"),
    [
        ("Just a moment...", "<script>go()</script><noscript>Enable JavaScript and cookies to continue", "robots"),
        (
            "example.org",
            "<h1>example.org</h1><p>Verify you are human by completing the action below.<p>example.org needs to "
            "review the security of your connection before proceeding.<p>Ray ID: 8a1b2c3d",
            "robots",
        ),
        ("Access Denied", "<h1>Access Denied</h1>You don't have permission to access this server.", "robots"),
        ("安全验证", "<p>请完成下方验证后继续操作</p>", "robots"),
        ("Shop", "<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.", "robots"),
        ("404 Not Found", "<center><h1>404 Not Found</h1></center><hr><center>nginx/1.18.0</center>", "not found"),
        ("Page not found | The Post", FRAME.format("<h1>Oops!</h1><p>Try the search box."), "not found"),
        ("The Post", FRAME.format("<p>Sorry, we couldn’t find that page. Go back to the home page."), "not found"),
        ("The Post", FRAME.format("<h1>404</h1><p>The page you are looking for does not exist.") + BANNER, "not found"),
        ("新闻网", "<p>抱歉，您访问的页面不存在或已被删除。</p><a href=/>返回首页</a>", "not found"),
        ("Le Journal", "<h1>Page introuvable</h1><p>La page que vous cherchez n'existe pas.", "not found"),
        ("El Diario", "<h1>Página no encontrada</h1>", "not found"),
        ("Sign in - Acme", "<form><label>Email</label><input type=password><button>Sign in</button></form>", "login"),
        ("Report", FRAME.format("<h1>Report</h1><p>You must be logged in to view this page."), "login"),
        ("Report", "<h1>Please log in</h1><p>Please sign in to continue. Don't have an account?", "login"),
        ("报告", "<p>请登录后查看全部内容。", "login"),
        ("Floods", "<h1>Floods</h1><p>Subscribe to continue reading. Only $1 a week. Cancel anytime.", "subscribers"),
        ("Crues", "<h1>Crues</h1><p>Cet article est réservé aux abonnés.", "subscribers"),
        ("The Post", BANNER, "cookies"),
        ("Zeitung", "<p>Wir verwenden Cookies für Werbung.</p><button>Alle akzeptieren</button>", "cookies"),
    ],
)
def test_barriers_are_named(title, body, reason):
    with pytest.raises(Unreadable, match=reason) as raised:
        read(page(title, body), URL)
    assert not isinstance(raised.value, NeedsBrowser)


@pytest.mark.parametrize(
    "body",
    [
        "<div id=root></div><script src=app.js></script>",
        FRAME.format("<div id='app'></div><script src=app.js></script>"),
        "<noscript>You need to enable JavaScript to run this app.</noscript><div></div>",
        "<noscript>We're sorry but it doesn't work properly without JavaScript enabled. Please enable it to continue.",
        "<div>Loading...</div><script src=app.js></script>",
        "<p>请启用 JavaScript 后重试。",
    ],
)
def test_app_shells_need_a_browser(body):
    with pytest.raises(NeedsBrowser):
        read(page("Shop", body), URL)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Hello", "<p>Hello world</p><script src=count.js></script>"),
        ("Hours", "<h1>Hours</h1><p>Open 9 to 5.</p>" + BANNER),
        (
            "Hours",
            "<p>Open 9 to 5.</p><noscript>Please enable JavaScript.</noscript><div id=app></div><script></script>",
        ),
        ("Note", FRAME.format("<p>The bridge opened in 1932.<p>You must be logged in to post a comment.")),
        ("Note", "<p>The bridge opened in 1932.</p><aside>Sign in to continue</aside>"),
        ("Room 404", "<h1>Room 404</h1><p>The seminar meets on Mondays."),
        ("Parts", "".join(f"<a href=/{n}>Bolts of size {n}</a><br>" for n in range(20)) + BANNER),
        ("Captchas", "<p>A captcha asks you to prove that you are human. “Verify you are human” is its usual label."),
        (
            "404 Not Found",
            "<h1>404 Not Found</h1><p>This status code means that a server has no resource under the given name. "
            "It was defined in 1992, and says nothing about whether the absence is permanent.",
        ),
        ("Sign in", "<h1>Sign in</h1><p>Please sign in to continue.</p>" + PROSE * 3),
        ("Floods", PROSE * 60 + NOT_FREE + "<p>Subscribe and read more stories like this."),
        ("Floods", PROSE + "<p>Subscribe to our newsletter."),
    ],
)
def test_real_pages_pass(title, body):
    assert read(page(title, body), URL).missing is None


@pytest.mark.parametrize("prompt", ["Subscribe to continue reading.", NOT_FREE + "Already a subscriber? Log in."])
def test_a_teaser_is_read_and_marked(prompt):
    document = read(page("Floods", f"{PROSE}<p>{prompt}"), URL)
    assert "barley" in document.text
    assert "paywall" in document.missing


def test_a_shell_is_read_through_its_text_for_visitors_without_scripts():
    assert "barley" in read(page("Forum", f"<div id=app></div><script></script><noscript>{PROSE}</noscript>"), URL).text


def test_local_files_are_never_barriers():
    assert read(page("404", "<h1>Page not found</h1>"), "file:///site/404.html").text == "Page not found"
