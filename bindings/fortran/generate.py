"""Writes the Fortran modules of this folder from the C headers, or checks that they are current.

It knows the few forms of declaration that the headers use, and stops at any other.
"""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
SOLVERS = "sunlinsol_gpuchol/include/sunlinsol"

# Each module passes on all names of the one before it.
BASE_MODULE = "fsungpu_types_mod"
MODULES = {
    "fsunmatrix_gpusparse_mod": ["sunmatrix_gpusparse/include/sunmatrix/sunmatrix_gpusparse.h"],
    "fsunlinsol_gpuchol_mod": [
        f"{SOLVERS}/sunlinsol_gpuchol.h",
        f"{SOLVERS}/sunlinsol_gpuchol_arkode.h",
        f"{SOLVERS}/sunlinsol_gpuchol_cvode.h",
        f"{SOLVERS}/sunlinsol_gpuchol_ida.h",
        f"{SOLVERS}/sunlinsol_gpukrylov.h",
        f"{SOLVERS}/sungpu_jacobian.h",
        f"{SOLVERS}/sungpu_triangle.h",
    ],
    "fsungpu_integrator_mod": ["integrator/include/sungpu/integrator.h"],
    "fsungpu_chemistry_mod": ["chemistry/include/sungpu/chemistry.h"],
}

NUMBERS = {
    "int": "integer(c_int)",
    "long": "integer(c_long)",
    "long long": "integer(c_long_long)",
    "size_t": "integer(c_size_t)",
    "sunbooleantype": "integer(c_int)",
    "sunindextype": "integer(sungpu_index)",
    "sunrealtype": "real(c_double)",
    "SUNMemoryType": "integer(c_int)",
}
# SUNDIALS' own modules pass these three as derived types, and return pointers to them.
OBJECTS = {"N_Vector", "SUNMatrix", "SUNLinearSolver"}

# The arguments for which C takes NULL: in every function, and in single ones.
OPTIONAL = {"per_cell", "constants", "constraints", "host_flags", "host_doses"}
OPTIONAL_IN = {
    "SUNGpuIntegrator_Create": {"rowptr", "colind"},
    "SUNGpuIntegrator_SetMassMatrix": {"rowptr", "colind", "host_values"},
    "SUNGpuIntegrator_SetEvents": {"events"},
    "SUNGpuChemistry_AdvanceDensities": {"T"},
}
ARRAYS_OF_STRUCTS = {"events"}


@dataclass(frozen=True)
class Variable:
    """A C declaration. `is_const` is about what a pointer points to."""

    base: str
    stars: int
    is_const: bool
    name: str

    @staticmethod
    def parse(text: str) -> "Variable":
        *words, name = text.replace("*", " ").split()
        base = " ".join(word for word in words if word != "const")
        return Variable(base, text.count("*"), "const" in words, name)

    @property
    def is_text(self) -> bool:
        return self.base == "char"


def statements(header: Path) -> Iterator[str]:
    """Yields a header's declarations, each on one line, without the bodies of inline functions."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(encoding="utf-8"), flags=re.DOTALL)
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    text = re.sub(r"SUNGPU_WORK_ACCESSOR ([^{]*)\{[^}]*\}", r"\1;", text)
    for statement in re.findall(r"(?:[^;{]|\{[^}]*\})+", text):
        if statement.strip():
            yield " ".join(statement.split())


def indented(lines: list[str]) -> list[str]:
    return ["  " + line if line else line for line in lines]


def continued(line: str) -> str:
    """Breaks a statement that is too long for one line."""
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    return " &\n".join(textwrap.wrap(line, 98, subsequent_indent=indent, break_long_words=False))


class Translator:
    """Translates headers in the order of their dependencies, and remembers their types."""

    def __init__(self) -> None:
        self.numbers = dict(NUMBERS)
        self.handles = {"SUNContext", "SUNMemoryHelper"}
        self.structs: set[str] = set()
        self.types: list[str] = []
        self.interfaces: list[str] = []
        self.wrappers: list[str] = []

    def module(self, name: str, parent: str, headers: list[str]) -> str:
        self.types, self.interfaces, self.wrappers = [], [], []
        for header in headers:
            for statement in statements(FOLDER.parents[1] / header):
                self.translate(statement)
        lines = [
            "! generate.py writes this file from the C headers, which document every name.",
            f"module {name}",
            *indented([f"use {parent}", "implicit none", "", *self.types]),
            *indented(["interface", *indented(self.interfaces[:-1]), "end interface"]),
            *(["", "contains", "", *indented(self.wrappers[:-1])] if self.wrappers else []),
            f"end module {name}",
        ]
        return "".join(continued(line) + "\n" for line in lines)

    def translate(self, statement: str) -> None:
        if match := re.fullmatch(r"(?:typedef )?enum \{(.*)\} ?(\w*)", statement):
            self.add_enumeration(match[2], match[1])
        elif match := re.fullmatch(r"typedef struct \w+\* (\w+)", statement):
            self.handles.add(match[1])
        elif match := re.fullmatch(r"typedef struct \{(.*)\} (\w+)", statement):
            self.add_struct(match[2], match[1])
        elif re.match(r"typedef (int \(\*\w+Fn\)|struct SUNGpuWork )", statement):
            pass  # A callback is a c_funptr, and what it receives as its work is a c_ptr.
        elif match := re.fullmatch(r"([\w *]+)\(([\w *,]*)\)", statement):
            arguments = [] if match[2] == "void" else match[2].split(",")
            self.add_function(Variable.parse(match[1]), [Variable.parse(a) for a in arguments])
        else:
            raise ValueError(f"cannot translate: {statement}")

    def add_enumeration(self, name: str, body: str) -> None:
        if name:
            self.numbers[name] = NUMBERS["int"]
        self.types += [f"integer(c_int), parameter :: {item.strip()}" for item in body.split(",")]
        self.types.append("")

    def add_struct(self, name: str, body: str) -> None:
        """Every member starts as zero, as the C interface demands."""
        self.structs.add(name)
        self.types.append(f"type, bind(C) :: {name}")
        for member in body.split(";")[:-1]:
            first, *others = member.split(",")
            variable = Variable.parse(first)
            for declarator in [variable.name, *others]:
                shaped = declarator.strip().replace("[", "(").replace("]", ")")
                zero = "c_null_ptr" if variable.stars else "0"
                self.types.append(f"  {self.by_value(variable)} :: {shaped} = {zero}")
        self.types += [f"end type {name}", ""]

    def by_value(self, variable: Variable) -> str:
        if variable.stars or variable.base in self.handles | OBJECTS:
            return "type(c_ptr)"
        return "type(c_funptr)" if variable.base.endswith("Fn") else self.numbers[variable.base]

    def dummy(self, function: str, argument: Variable) -> str:
        """Declares an argument as the C function takes it."""
        base, name = argument.base, argument.name
        is_optional = name in OPTIONAL | OPTIONAL_IN.get(function, set())
        optional = ", optional" if is_optional else ""
        intent = ", intent(in)" if argument.is_const else ", intent(inout)"
        if base in OBJECTS:
            if argument.stars:
                return f"type(c_ptr), intent(in) :: {name}(*)"
            return f"type({base}), target{optional} :: {name}"
        if argument.stars == 0 or base in ("void", "SUNGpuWork"):
            return f"{self.by_value(argument)}, value :: {name}"
        if name == "names":
            return f"type(c_ptr), intent(in) :: {name}(*)"
        if argument.stars == 2 or base in self.handles:
            return f"type(c_ptr), intent(inout) :: {name}"
        if base in self.structs:
            # Given intent(in), gfortran assumes that the arrays to which a struct points keep their
            # values too, and so the caller would not see the results in them.
            intent = "" if argument.is_const else intent
            shape = "(*)" if name in ARRAYS_OF_STRUCTS else ""
            return f"type({base}){intent}{optional} :: {name}{shape}"
        element = "character(kind=c_char)" if argument.is_text else self.numbers[base]
        return f"{element}{intent}{optional} :: {name}(*)"

    def interface(self, local: str, function: Variable, arguments: list[Variable]) -> list[str]:
        returns = function.base != "void" or function.stars > 0
        kind = "function" if returns else "subroutine"
        names = ", ".join(argument.name for argument in arguments)
        return [
            f'{kind} {local}({names}) bind(C, name="{function.name}")',
            "  import",
            *indented([self.dummy(function.name, argument) for argument in arguments]),
            *([f"  {self.by_value(function)} :: {local}"] if returns else []),
            f"end {kind}",
        ]

    def add_function(self, function: Variable, arguments: list[Variable]) -> None:
        if function.base in OBJECTS or any(v.is_text for v in [function, *arguments]):
            self.wrappers += [*self.wrapper(function, arguments), ""]
        else:
            self.interfaces += [*self.interface("F" + function.name, function, arguments), ""]

    def wrapper(self, function: Variable, arguments: list[Variable]) -> list[str]:
        """Converts the texts and the returned object of a function."""
        declarations, actuals, before, after = [], [], [], []
        for argument in arguments:
            name = argument.name
            if not argument.is_text:
                declarations.append(self.dummy(function.name, argument))
                actuals.append(name)
            elif argument.stars == 1:
                declarations.append(f"character(len=*), intent(in) :: {name}")
                actuals.append(f"trim({name}) // c_null_char")
            elif name == "names":
                declarations.append(f"character(len=*), intent(in) :: {name}(count)")
                declarations.append("type(sungpu_texts), target :: texts")
                before.append(f"call texts%set({name})")
                actuals.append("texts%addresses")
            else:
                declarations.append(f"character(len=:), allocatable, intent(out) :: {name}")
                declarations.append("type(c_ptr) :: text")
                before.append("text = c_null_ptr")
                actuals.append("text")
                after.append(f"call sungpu_copy_text(text, {name})")

        call = f"in_c({', '.join(actuals)})"
        if function.base in OBJECTS:
            declarations += [f"type({function.base}), pointer :: answer", "type(c_ptr) :: address"]
            body = [
                f"address = {call}",
                "answer => null()",
                "if (c_associated(address)) call c_f_pointer(address, answer)",
            ]
        elif function.is_text:
            declarations.append("character(len=:), allocatable :: answer")
            body = [f"call sungpu_copy_text({call}, answer)"]
        else:
            declarations.append(f"{self.by_value(function)} :: answer")
            body = [f"answer = {call}"]
        interface = indented(self.interface("in_c", function, arguments))
        names = ", ".join(argument.name for argument in arguments)
        return [
            f"function F{function.name}({names}) result(answer)",
            *indented([*declarations, "interface", *interface, "end interface"]),
            *indented([*before, *body, *after]),
            "end function",
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if one is old")
    check = parser.parse_args().check
    translator, parent, outdated = Translator(), BASE_MODULE, 0
    for name, headers in MODULES.items():
        path, text = FOLDER / f"{name}.f90", translator.module(name, parent, headers)
        if not check:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            print(f"{path.name} differs from its headers; run {__file__}", file=sys.stderr)
            outdated += 1
        parent = name
    return outdated


if __name__ == "__main__":
    sys.exit(main())
