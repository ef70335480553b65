"""Prints a session's folded stacks, from the tree that pyinstrument builds of it."""
import collections
import sys

from pyinstrument.renderers import JSONRenderer
from pyinstrument.session import Session

session = Session.load("shop.pyisession")
if sys.argv[1] == "session":
    root, decimals = session.root_frame(trim_stem=False).children[0], 9
else:
    root, decimals = JSONRenderer().preprocess(session.root_frame()), 6
stacks = collections.Counter()


def nanoseconds(frame):
    return round(round(frame.time, decimals) * 1e9)


def walk(frame, path):
    if frame.function != "[self]":
        path = path + [".".join(filter(None, (frame.class_name, frame.function)))]
    own = nanoseconds(frame) - sum(map(nanoseconds, frame.children))
    if own > 10:
        stacks[";".join(path)] += own
    for child in frame.children:
        walk(child, path)


walk(root, [])
for stack in sorted(stacks):
    print(stack, stacks[stack])
