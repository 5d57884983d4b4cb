"""Modules, and how they travel: a module or a function pickles as its program, which another process then runs once."""

import copyreg
import os
import threading
from dataclasses import dataclass, field, replace
from typing import Any

from isarek._engine import Function
from isarek._output import Session


@dataclass(frozen=True)
class Program:
    path: bytes  # empty unless it is a file
    source: bytes
    device: str | int | None
    files: dict[str, str] = field(default_factory=dict)  # those that it has loaded, as the engine gives them
    identity: bytes = field(default_factory=lambda: os.urandom(16))


class ProgramSession(Session):
    def __init__(self, program: Program) -> None:
        super().__init__()
        if program.device is not None:
            self.select_device(str(program.device))
        for key, text in program.files.items():
            self.provide_file(key.encode("utf-8", "surrogateescape"), text.encode("utf-8", "surrogateescape"))
        self.evaluate(program.path, program.source, bool(program.path), False)
        self.program = replace(program, files=self.loaded_files())

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self.program,)


# A worker is sent the same module with each task, so its session stays, and with it the kernels that it has compiled.
restored: dict[bytes, ProgramSession] = {}
restoring = threading.Lock()


def restore(program: Program) -> ProgramSession:
    with restoring:
        if program.identity not in restored:
            restored[program.identity] = ProgramSession(program)
        return restored[program.identity]


def look_up(session: Session, name: str) -> Any:
    value = session.get(name)
    if isinstance(value, Function):
        value._name = name
    return value


def reduce_function(function: Function) -> tuple[Any, ...]:
    if function._name is None or not isinstance(function._session, ProgramSession):
        raise TypeError("only a function that a module names can be pickled")
    return look_up, (function._session, function._name)


copyreg.pickle(Function, reduce_function)


class Module:
    """What a program defines, as attributes: its kernels, functions and values, and the modules inside it."""

    def __init__(self, session: ProgramSession, prefix: str = "") -> None:
        self.__session, self.__prefix = session, prefix

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_Module__")):
            raise AttributeError(name)
        if name[:1].isupper():
            return Module(self.__session, f"{self.__prefix}{name}.")
        value = look_up(self.__session, self.__prefix + name)
        # Any other value may have parts that change, so it is read each time.
        if isinstance(value, Function):
            self.__dict__[name] = value
        return value

    def __dir__(self) -> list[str]:
        return [] if self.__prefix else self.__session.names()

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self.__session, self.__prefix)

    def __repr__(self) -> str:
        name = self.__prefix.removesuffix(".") or os.fsdecode(self.__session.program.path)
        return f"<isarek module {name}>" if name else "<isarek module>"
