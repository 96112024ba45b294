"""The compiled scanner of addresses, numbers and words, against one regular expression."""

import random

import pytest
import regex

from spacy_qie.text.batch import BY_UNICODE, MARGIN, SOLID, decode
from spacy_qie.text.characters import SYLLABIC_CLASS, plain_characters
from spacy_qie.text.folding import HAN
from spacy_qie.tokenizer import rules
from spacy_qie.tokenizer.units import ASK

IN_WORD = rf"[\p{{L}}\p{{Nd}}--[{HAN}{SYLLABIC_CLASS}]]"
LABEL = r"[a-z0-9][a-z0-9\-]{0,62}+"
IN_URL = r"[a-z0-9\-._~:/?#@!$&*+,;=%]"
UNIT = regex.compile(
    rf"""
    (?P<solid>
        # A URL, less the punctuation after it
        (?: [a-z]{{2,16}}:// | www\. | (?:{LABEL}\.){{1,8}}[a-z]{{2,8}}(?::\d+)?/ )
        (?: {IN_URL} | \({IN_URL}{{0,200}}+\) )* (?<![.,;:!?])
        # An e-mail address
      | [a-z0-9][a-z0-9._%+\-]{{0,63}}+ @ {LABEL} (?:\.{LABEL})++
        # A number
      | (?: (?<=^|[\s(（，、：:=为為是至到约約达達温溫]) [\-+－] )?
        (?: \d{{1,3}} (?:,\d{{3}})++ (?!\d) (?:\.\d++)?                        # 1,250.5
          | \d{{1,4}} [\-－] \d{{1,4}} [\-－] \d{{1,4}} (?:T[\d:.]*\dZ?)?      # date
          | 0\d{{2,3}} [\-－] \d{{7,8}} | \d{{4}} - [01]\d                     # phone, month
          | \d++ (?:[.．:∶/／]\d++)*+                                          # time, ratio
        ) (?! {IN_WORD} | [.\-_]\p{{Latin}} )
        # The number of an item in a list
      | (?: (?<=^|[\s(（，、：:=为為是至到约約达達温溫]) [\-+－] )? \d{{1,2}}+ (?:[.．:∶/／]\d++)*+
        (?= \. (?-i: (?!X(?!\p{{Latin}})) \p{{Latin}}{{0,4}}[A-Z] | \p{{Latin}}{{5}} ) )
    )
    # U.S.A., then any word: Wi-Fi, don't, C++
    | (?:(?!\d){IN_WORD}\.){{2,}}+ (?!{IN_WORD})
    | {IN_WORD}++ (?: [\-_'’&.] {IN_WORD}++ )*+ (?: (?<=\p{{L}}) (?:\+\+|\#|\+) (?!{IN_WORD}) )?
    | [{SYLLABIC_CLASS}]++
    | \.{{2,}}+ | -{{2,}}+ | －{{2,}}+ | ．{{2,}}+ | _{{2,}}+ | ={{2,}}+
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
)
PIECES = [
    *"..--::/,@+#_'&=?()%－．aTZé1１カ为好 ",
    *["http://", "www.", "example", ".com", "U.S.", "2031", "04", "010", "250", "12345678"],
]


def test_the_scanner_finds_the_units_of_the_pattern():
    chance = random.Random(0)
    for _ in range(20_000):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 9)))
        sheet = decode([text], plain_characters()).sheet
        rules._apply_pair_rules(sheet)
        expected = sheet["verdict"][MARGIN:].copy()
        is_asked = expected == ASK
        expected[is_asked] = BY_UNICODE
        units = [(unit.start() + 1, unit.end(), unit["solid"]) for unit in UNIT.finditer(text)]
        if any((expected[a:b] > 0).any() and not is_asked[a:b].any() for a, b, _ in units):
            continue  # the pair rules ask nothing of www.%
        for start, end, _ in units:
            expected[start:end] = -BY_UNICODE
        rules.apply_rules(sheet)
        found = sheet["verdict"][MARGIN:]
        assert (found > 0).tolist() == (expected > 0).tolist(), text
        for start, end, solid in units:
            assert not (solid and is_asked[start:end].any()) or {*found[start:end]} == {-SOLID}, (
                text
            )


@pytest.mark.parametrize(
    ("start", "unit", "end"),
    [
        ("", "1:", "1a"),
        ("", "1/", "1a"),
        ("1", ",111", "1"),
        ("", "1-1-1T", "a"),
        ("", "a.", "@"),
        ("", "a:", "/"),
        ("http://", ".", "("),
        ("a@", "b-", ""),
    ],
)
def test_a_unit_that_fails_late_takes_linear_time(nlp, start, unit, end):
    """In quadratic time this would run for hours."""
    text = start + unit * 1_000_000 + end
    assert "".join(nlp.tokenizer.cut(text)) == text
