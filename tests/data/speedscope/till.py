"""Two threads that add up prices, for py-spy to sample."""
import threading


def add_up(count):
    return sum(price * price for price in range(count))


def scan():
    add_up(1_500_000)


worker = threading.Thread(target=scan, name="scanner")
worker.start()
add_up(3_000_000)
worker.join()
