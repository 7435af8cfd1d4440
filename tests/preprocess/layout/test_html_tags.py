import pytest

from tests.preprocess.layout.reading import read


@pytest.mark.parametrize("markup", [None, "html"])
@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("<h1>News</h1><P>Ann <b>Berg</b>\n\n    left</P>", "News ¶ Ann Berg left"),
        ("<ul><li>one<li>two</ul>", "one ¶ two"),
        ("<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>", "a ‖ b ¶ c"),
        ('<p title="a > b, c<d">Ann<!-- <p>it --></p>', "Ann"),
        ("<!DOCTYPE html><style>p{}</style><script>if(a<b)'<p>it'</script>Ann", "Ann"),
        ("<p>Use <code>it<b>x</b></code>:</p><pre><code>it</code> it</pre>", "Use □:"),
        ("<p>Ben&nbsp;&amp; Jo&#8217;s &lt;b&gt; AT&T &no;</p>", "Ben & Jo’s <b> AT&T &no;"),
        ("<p>Main Street<br>Rome<br/>and on<br><br>End</p>", "Main Street ‖ Rome and on ¶ End"),
        ("<p>2 *a* b_</p>", "2 *a* b_"),
    ],
)
def test_pages(text, prose, markup):
    assert read(text, markup) == prose


def test_tags_and_markdown_mix():
    text = '<p align="center"><img src="a_b_.png"></p>\n\n# Tool\n\n<i>It</i> reads `<b>`.\n\n</p>'
    assert read(text) == "Tool ¶ It reads □."


@pytest.mark.parametrize(
    "text", ["a < b, and b > c", "if a<b and c>d", "a List<String> of <name>", "so <!-- open it"]
)
def test_angle_brackets_in_prose_are_no_tags(text):
    assert read(text) == text


def test_an_element_that_never_closes_takes_no_prose():
    assert read('Put <script src="a.js"> in it.') == "Put in it."
    assert read("<p>Use <code>it now</p>", "html") == "Use it now"
