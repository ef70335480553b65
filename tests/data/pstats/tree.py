"""Each function has one caller, so the call graph leaves no doubt about the paths."""
import cProfile
import pstats


def price(items):
    return sum(range(items))


def render(items):
    return sorted(range(items))


def main():
    for _ in range(3):
        price(9000)
    render(9000)


cProfile.run("main()", "tree.prof")
rows = pstats.Stats("tree.prof").stats


def path(key):
    return [name for caller in rows[key][4] for name in path(caller)] + [key[2]]


for stack, key in sorted((";".join(path(key)), key) for key in rows):
    print(stack, round(rows[key][2] * 1e9))
