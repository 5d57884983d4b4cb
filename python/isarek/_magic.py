"""The cell magic `%%isarek`, for notebooks whose kernel is Python."""

from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring

from isarek._engine import Error
from isarek._modules import look_up
from isarek._output import Session


def names_in(options: list[str]) -> list[str]:
    return [name for option in options for name in option.split(",") if name]


@magics_class
class IsarekMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self.namespace: dict[str, Any] = shell.user_ns
        self.session = Session()
        self.cell_count = 0

    @magic_arguments()  # type: ignore[no-untyped-call, untyped-decorator]
    @argument("-i", "--input", action="extend", nargs="+", default=[], metavar="NAME", help="Python's names to define")  # type: ignore[no-untyped-call, untyped-decorator]
    @argument("-o", "--output", action="extend", nargs="+", default=[], metavar="NAME", help="OCaml's names to take")  # type: ignore[no-untyped-call, untyped-decorator]
    @cell_magic
    def isarek(self, line: str, cell: str) -> None:
        """Runs OCaml. All such cells are one session, and arrays go in and out without a copy."""
        options = parse_argstring(self.isarek, line)  # type: ignore[no-untyped-call]
        try:
            self.run(cell, names_in(options.input), names_in(options.output))
        except Error as error:
            # The report has the lines at fault, and Python's frames would only bury them.
            report = str(error).splitlines()
            error._render_traceback_ = lambda: report  # type: ignore[attr-defined]
            raise

    def run(self, cell: str, inputs: list[str], outputs: list[str]) -> None:
        for name in inputs:
            if name not in self.namespace:
                raise UsageError(f"-i {name}: Python has no variable of that name")
            self.session.set(name, self.namespace[name])
        self.cell_count += 1
        self.session.evaluate(f"cell {self.cell_count}".encode(), cell.encode(), False, True)
        for name in outputs:
            try:
                self.namespace[name] = look_up(self.session, name)
            except AttributeError:
                raise UsageError(f"-o {name}: OCaml has no value of that name") from None
