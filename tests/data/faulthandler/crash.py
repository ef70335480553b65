import os


def größe():
    os.abort()


try:
    1 / 0
except ZeroDivisionError:
    import traceback
    traceback.print_exc()
größe()
