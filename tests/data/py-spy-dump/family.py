import os, sys, threading, time


def parent(): time.sleep(4)
def child(): time.sleep(4)
def grandchild(): time.sleep(4)
def sibling(): time.sleep(4)


work = parent
if not os.fork():
    work = child if os.fork() else grandchild
elif not os.fork():
    work = sibling
if work in (parent, child):
    threading.Thread(target=work).start()
work()
