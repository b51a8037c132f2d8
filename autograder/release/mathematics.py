"""Shows `$...$` and `$$...$$` in a course's text as MathML, which needs no script or network."""

from __future__ import annotations

import html
import sys
from collections.abc import Sequence
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import dollarmath_plugin, math_inline_dollar

# These options keep prices, such as "$5 and $10", as text.
FORMULA = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)


def mathematics_plugin(markdown: MarkdownIt) -> None:
    markdown.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False)
    markdown.inline.ruler.at("math_inline", _formula_outside_code)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(kind, _render)


def _formula_outside_code(state: StateInline, silent: bool) -> bool:
    """Don't let a dollar in a code span close a formula that a price seems to open."""
    inside = state.src[state.pos :].lstrip("$").partition("$")[0]
    return "`" not in inside and FORMULA(state, silent)


def _render(renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    token = tokens[index]
    try:
        math = convert_to_element(
            token.content, display="inline" if token.markup == "$" else "block"
        )
    except Exception:  # the library's errors have no common base
        source = f"{token.markup}{token.content}{token.markup}"
        print(f"assignment.html shows {source} as text: it is not valid LaTeX.", file=sys.stderr)
        return html.escape(source)
    # The library writes symbols as entities, and its own `convert` would let \text{<b>} be a tag.
    for element in math.iter():
        element.text = html.unescape(element.text or "")
    return tostring(math, encoding="unicode")
