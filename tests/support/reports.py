"""The text that a reader of each report format ends up seeing."""

import html
import json
import re
from xml.etree import ElementTree

from markdown_it import MarkdownIt

FORMATS = ("md", "html", "sarif", "junit")


def readable(form, report):
    if form == "sarif":
        [run] = json.loads(report)["runs"]
        texts = [result["message"]["text"] for result in run["results"]]
        return "\n".join([*texts, *run["properties"]["accepted"]])
    if form == "junit":
        return "\n".join(ElementTree.fromstring(report).itertext())
    page = MarkdownIt().render(report) if form == "md" else report
    return html.unescape(re.sub("<[^>]*>", "", page))
