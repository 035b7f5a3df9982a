"""Writes perf.data files, for what no recording here can hold."""
import struct
from typing import Optional, Sequence

IP, TID, TIME, CALLCHAIN, PERIOD = 1, 2, 4, 0x20, 0x100
BRANCH_STACK, REGS_USER, STACK_USER, IDENTIFIER = 0x800, 0x1000, 0x2000, 0x10000
PLAIN = IDENTIFIER | IP | TID | TIME | PERIOD | CALLCHAIN
USER_MARKER, KERNEL_MARKER = 2**64 - 512, 2**64 - 128
EXCLUDE_KERNEL = 1 << 5
X86_64_REGISTERS, AARCH64_REGISTERS = 0xFF0FFF, 2**33 - 1
CPU_CLOCK, CONTEXT_SWITCHES = 0, 3
ATTRIBUTE_SIZE, HEADER_SIZE = 128, 104


class PerfFile:
    """Event N has the id N + 1. Every record ends in its thread, time and event."""

    def __init__(
        self,
        events: Sequence[int] = (CPU_CLOCK,),
        fields: int = PLAIN,
        registers: int = 0,
        order: str = "<",
        flags: int = 0,
    ) -> None:
        self.events, self.fields, self.registers, self.order = events, fields, registers, order
        self.flags = flags
        self.records = b""
        self.features: dict[int, bytes] = {}

    def pack(self, layout: str, *values: object) -> bytes:
        return struct.pack(self.order + layout, *values)

    def words(self, *values: int) -> bytes:
        return self.pack(f"{len(values)}Q", *values)

    def add(self, kind: int, misc: int, body: bytes) -> None:
        self.records += self.pack("IHH", kind, misc, 8 + len(body)) + body

    def note(self, kind: int, misc: int, body: bytes, tid: int, time: int) -> None:
        self.add(kind, misc, body + bytes(-len(body) % 8) + self.pack("IIQQ", 1, tid, time, 1))

    def name(self, tid: int, name: str, time: int = 0) -> None:
        self.note(3, 0, self.pack("II", 1, tid) + name.encode() + b"\0", tid, time)

    def map(self, start: int, length: int, path: object, offset: int = 0, time: int = 0) -> None:
        self.note(
            1, 2, self.pack("IIQQQ", 1, 1, start, length, offset) + f"{path}\0".encode(), 1, time
        )

    def map_file(
        self, start: int, length: int, path: object, identity: bytes, offset: int = 0, misc: int = 2
    ) -> None:
        """IDENTITY is 24 bytes: a device, an inode and its generation, or a build id."""
        place = self.pack("IIQQQ", 1, 1, start, length, offset)
        self.note(10, misc, place + identity + bytes(8) + f"{path}\0".encode(), 1, 1)

    def map_kernel(self, start: int, length: int, name: str) -> None:
        self.note(1, 1, self.pack("IIQQQ", 1, 1, start, length, start) + f"{name}\0".encode(), 1, 0)

    def kernel_sample(self, kernel: Sequence[int], user: Sequence[int], time: int) -> None:
        chain = [KERNEL_MARKER, *kernel, USER_MARKER, *user]
        start = self.pack("QQIIQQ", 1, kernel[0], 1, 1, time, 1)
        self.add(9, 1, start + self.words(len(chain), *chain))

    def switch(self, tid: int, time: int, state: str) -> None:
        self.note(
            14, {"running": 0, "blocked": 1 << 13, "preempted": 3 << 13}[state], b"", tid, time
        )

    def lose(self, count: int) -> None:
        self.note(2, 0, self.words(1, count), 1, 0)

    def sample(
        self,
        stack: Sequence[int],
        time: int,
        period: int = 1,
        tid: int = 1,
        event: int = 0,
        rest: bytes = b"",
    ) -> None:
        """STACK starts with the sampled address. REST holds the fields after the call chain."""
        chain = [] if self.fields & STACK_USER else [USER_MARKER, *stack]
        self.add(
            9,
            2,
            self.pack("QQIIQQ", event + 1, stack[0], 1, tid, time, period)
            + self.words(len(chain), *chain)
            + rest,
        )

    def stack_copy(self, registers: dict[int, int], stack: Sequence[int]) -> bytes:
        values = [registers.get(bit, 0) for bit in range(64) if self.registers >> bit & 1]
        return self.words(2, *values, 8 * len(stack), *stack, 8 * len(stack))

    def attribute(self, config: int) -> bytes:
        flags = self.flags | (1 << 18 if self.order == "<" else 1 << 45)  # sample_id_all
        any_branch = 8 if self.fields & BRANCH_STACK else 0
        fields = self.pack("IIQQQQQ", 1, ATTRIBUTE_SIZE, config, 1, self.fields, 0, flags)
        return (fields + bytes(24) + self.words(any_branch, self.registers)).ljust(
            ATTRIBUTE_SIZE, b"\0"
        )

    def magic(self) -> bytes:
        return b"PERFILE2" if self.order == "<" else b"2ELIFREP"

    def as_file(self, data_size: Optional[int] = None) -> bytes:
        ids = self.words(*range(1, len(self.events) + 1))
        attributes = b"".join(
            self.attribute(config) + self.words(HEADER_SIZE + 8 * i, 8)
            for i, config in enumerate(self.events)
        )
        start = HEADER_SIZE + len(ids)
        header = self.words(
            HEADER_SIZE,
            ATTRIBUTE_SIZE + 16,
            start,
            len(attributes),
            start + len(attributes),
            len(self.records) if data_size is None else data_size,
            0,
            0,
            sum(1 << feature for feature in self.features),
        )
        file = (self.magic() + header).ljust(HEADER_SIZE, b"\0") + ids + attributes + self.records
        at, bodies = len(file) + 16 * len(self.features), b""
        for _, body in sorted(self.features.items()):
            file += self.words(at + len(bodies), len(body))
            bodies += body
        return file + bodies

    def as_pipe(self) -> bytes:
        attributes = b"".join(
            self.pack("IHH", 64, 0, ATTRIBUTE_SIZE + 16)
            + self.attribute(config)
            + self.words(i + 1)
            for i, config in enumerate(self.events)
        )
        return self.magic() + self.words(16) + attributes + self.records
