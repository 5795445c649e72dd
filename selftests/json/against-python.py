#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The JSON tokenizer against Python's json, on seeded random documents."""
import json
import os
import random
import re
import subprocess
import sys

TOKENS = os.environ.get("BUILD", "build") + "/selftests/json/tokens"
LETTERS = "az09 /{}[],:*\"\\\b\f\n\r\t\0\x1f\x7f\xe9\u20ac\uffff\U0001f600"
SURROGATE = re.compile("[\ud800-\udfff]")
rng = random.Random(1)


class Number(str):
    pass


class Members(list):
    pass


def space():
    return rng.choice(["", "", " ", "\t", "\r\n", "\n" + " " * rng.randrange(20)])


def digits():
    return "".join(rng.choices("0123456789", k=rng.choice([1, 2, 9, 25])))


def number():
    text = rng.choice(["", "-"]) + (digits().lstrip("0") or "0")
    if rng.random() < 0.4:
        text += "." + digits()
    if rng.random() < 0.3:
        text += rng.choice("eE") + rng.choice(["", "+", "-"]) + digits()
    return text


def letter():
    if rng.random() < 0.1:
        code = rng.choice([rng.randrange(0x10000), rng.randrange(0xD800, 0xE000)])
        return rng.choice(["\\u%04x", "\\u%04X"]) % code
    text = json.dumps(rng.choice(LETTERS), ensure_ascii=rng.random() < 0.3)[1:-1]
    return rng.choice([text, text.replace("/", "\\/")])


def string():
    # A run of plain letters puts the others at every place within a word.
    start = "x" * rng.randrange(18)
    return '"%s%s"' % (start, "".join(letter() for _ in range(rng.randrange(5))))


def value(depth):
    kind = rng.randrange(3 if depth == 3 else 5)
    count = range(rng.randrange(4))
    if kind == 3:
        text = "[%s]" % (",".join(value(depth + 1) for _ in count) or space())
    elif kind == 4:
        pairs = (space() + string() + space() + ":" + value(depth + 1) for _ in count)
        text = "{%s}" % (",".join(pairs) or space())
    else:
        text = [string, number, lambda: rng.choice(["true", "false", "null"])][kind]()
    return space() + text + space()


def damage(text):
    at = rng.randrange(len(text) + 1)
    piece = rng.choice(["", "", "NaN", "\\u"] + list(',:"\\{}[]0-+.eE x\n\0'))
    return text[:at] + piece + text[at + rng.randrange(2):]


def hexadecimal(text):
    return SURROGATE.sub("\ufffd", text).encode().hex()


def words(item, key=""):
    if isinstance(item, list):
        is_object = isinstance(item, Members)
        yield "o%s7b" % key if is_object else "a%s5b" % key
        for name, inner in item if is_object else enumerate(item):
            yield from words(inner, hexadecimal(name) + ":" if is_object else "")
        yield ")7d" if is_object else ")5d"
    elif isinstance(item, str):
        yield ("n" if isinstance(item, Number) else "s") + key + hexadecimal(item)
    else:
        yield ("l" if item is None else "b") + key + hexadecimal(json.dumps(item))


def refuse(word):
    raise ValueError(word)


def expected(text):
    """The description of a valid document, or None for any other."""
    try:
        item = json.loads(text, object_pairs_hook=Members, parse_constant=refuse,
                          parse_int=Number, parse_float=Number)
    except ValueError:
        return None
    return " ".join(words(item)) + " whole"


def described(texts):
    data = b"".join(b"%d\n%s" % (len(t.encode()), t.encode()) for t in texts)
    lines = subprocess.run(TOKENS, input=data, stdout=subprocess.PIPE, check=True,
                           timeout=600).stdout.decode().splitlines()
    return zip(texts, lines, strict=True)


def agrees(text, got):
    if expected(text):
        return got == expected(text)
    return re.search(r"(^| )(cut|fault@\d+)$", got)


def gets_past(text, got):
    return re.search(r"(^| )o7b n7a:39 \)7d \)5d fault@\d+$", got)


valid = [value(0) for _ in range(2000)]
events = ['{"a":%s,"b":1}' % flaw for flaw in [
    '"x\x01y"', '"C:\\dir"', '"\\u12"', '"5" wide"', '"say "hi there" now"', "inf",
    "-Infinity", "01", "", "[1,]", "[1 2]", "1,", "[1}", "{'k': 1}"]]
# A slash outside a string may start a comment, which Python does not know.
tests = [
    ("valid documents", valid, lambda text, got: got == expected(text)),
    ("damaged documents", [damage(text.replace("/", "n")) for text in valid], agrees),
    ("each start of a document",
     [text[:i] for text in ("[%s]" % t for t in valid[:40]) for i in range(len(text))],
     lambda text, got: got.endswith("cut")),
    ("128 levels", ['[{"":' * 64 + "0" + "}]" * 64], agrees),
    ("the event after a damaged one", ['[%s,{"z":9}]' % e for e in events], gets_past),
]
failures = 0
for count, (name, texts, is_right) in enumerate(tests, 1):
    wrong = [pair for pair in described(texts) if not is_right(*pair)]
    print("%sok %d %s, in chunks of every size" % ("not " * bool(wrong), count, name))
    for pair in wrong[:3]:
        print("# %a gives %s" % pair)
    failures += len(wrong)
print("1..%d" % len(tests))
sys.exit(bool(failures))
