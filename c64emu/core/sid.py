"""The SID."""

from dataclasses import dataclass


@dataclass
class Sid:
    def reset(self, now: int) -> None:
        pass

    def peek(self, register: int, now: int) -> int:
        return 0

    def write(self, register: int, value: int, now: int) -> None:
        pass
