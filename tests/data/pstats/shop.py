"""A small program for the Python profilers. With an argument, it stays in pause() for that long."""
import sys
import threading
import time


def spin(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        sum(range(20000))


class Cart:
    def run(self):
        spin(0.02)


class Stock:
    def run(self):
        self.shelves = bytearray(3_000_000)
        spin(0.01)


def count(depth):
    return count(depth - 1) if depth else spin(0.01)


def pause(seconds):
    time.sleep(seconds)


def main(seconds):
    worker = threading.Thread(target=pause, args=(seconds,), name="packer 1")
    worker.start()
    Cart().run()
    Stock().run()
    count(2)
    pause(seconds)
    worker.join()


main(float(sys.argv[1]) if sys.argv[1:] else 0.02)
