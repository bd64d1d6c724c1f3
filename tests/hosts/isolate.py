"""unshare -rn python3 isolate.py CHANNEL PORT COMMAND...

Brings up loopback in the new network namespace, listens on PORT there, sends the listening
socket to the test over the descriptor CHANNEL, and becomes COMMAND. So the host reaches the
test's mock model, and nothing else.
"""
import fcntl
import os
import socket
import struct
import sys

SIOCSIFFLAGS = 0x8914
IFF_UP = 1

with socket.socket(fileno=int(sys.argv[1])) as channel, socket.socket() as listener:
    fcntl.ioctl(listener, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    listener.bind(("127.0.0.1", int(sys.argv[2])))
    listener.listen()
    socket.send_fds(channel, [b"."], [listener.fileno()])
os.execv(sys.argv[3], sys.argv[3:])
