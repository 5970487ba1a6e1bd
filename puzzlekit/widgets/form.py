"""Keep real widgets in step with a list of plain controls."""

import threading
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import ipywidgets as w

from puzzlekit.state import ParseError
from puzzlekit.table.view import Button, Control, Entry, Menu, Rows, Slider, Switch, Upload
from puzzlekit.wording import shortened


class Identity(NamedTuple):
    """What makes a control the same one as in the last list."""

    kind: type
    name: str
    row: int
    twin: int  # how many before it in its row have the same name


def close_all(widget: Any) -> None:
    """Close a widget with its children, layout and style, or the kernel keeps them for ever."""
    for child in getattr(widget, "children", ()):
        close_all(child)
    for part in (getattr(widget, "layout", None), getattr(widget, "style", None), widget):
        if part is not None:
            w.Widget.close(part)


class Form(w.VBox):
    children: tuple[Any, ...]

    def __init__(self, handler: Callable[..., Any]) -> None:
        super().__init__()
        self.add_class("pk-form")
        self._handler = handler
        self._controls: dict[Identity, Control] = {}
        self._widgets: dict[Identity, Any] = {}
        self._used: set[Identity] = set()  # since the last `show`; these may hold a refused value
        self._writer: int | None = None  # the thread that is in `show`
        self._file = bytearray()  # as much of an upload as has arrived

    def show(self, rows: Rows) -> None:
        previous, self._controls = self._controls, _keyed(rows)
        # The person's changes may arrive on another thread meanwhile. So a widget is written to
        # only when its control has changed, and only this thread's changes are taken for ours.
        self._writer = threading.get_ident()
        try:
            for key, control in self._controls.items():
                if key not in self._widgets:
                    self._widgets[key] = self._build(key, control)
                old: Any = previous.get(key)
                if key in self._used or not old or replace(old, action=control.action) != control:
                    _update(self._widgets[key], control, old)
        finally:
            self._writer, self._used = None, set()
        while len(self.children) < len(rows):
            self.children = (*self.children, w.HBox())
        for number, box in enumerate(self.children):
            box.children = [self._widgets[key] for key in self._controls if key.row == number]
        for key in self._widgets.keys() - self._controls.keys():
            close_all(self._widgets.pop(key))

    def widget(self, label: str) -> Any:
        """The widget of the first control with this label."""
        return next(self._widgets[key] for key, c in self._controls.items() if c.label == label)

    def uploads(self) -> dict[str, dict[str, Any]]:
        """What the browser needs to know in order to send a file, for each Upload by its label."""
        uploads = (control for control in self._controls.values() if isinstance(control, Upload))
        return {u.label: {"accept": u.accept, "bytes": u.max_megabytes * 1e6} for u in uploads}

    def receive_file(self, about: dict[str, Any], part: bytes) -> None:
        """Take the next part of a file. The browser sends no part of one that is too large."""
        for control in self._controls.values():
            if isinstance(control, Upload) and control.label == about["label"]:
                if about["size"] > control.max_megabytes * 1e6:
                    raise ParseError(
                        f"{shortened(about['name'], 60)} is larger than the limit of "
                        f"{control.max_megabytes:g} MB."
                    )
                self._file[about["at"] :] = part
                if len(self._file) == about["size"]:
                    content, self._file = bytes(self._file), bytearray()
                    control.action(about["name"], content)
                return

    def _act(self, key: Identity, *values: Any) -> None:
        control: Any = self._controls.get(key)  # it may have gone while the click was on its way
        self._used.add(key)
        if control and getattr(control, "enabled", True):
            control.action(*values)

    def _build(self, key: Identity, control: Control) -> Any:
        act = self._handler(lambda *values: self._act(key, *values))
        if isinstance(control, Button):
            button = w.Button()
            button.on_click(lambda _: act())
            return button
        if isinstance(control, Entry):
            return _entry(control, act)
        if isinstance(control, Upload):  # the browser's half of the board does the rest
            return w.Button(description=control.label).add_class("pk-upload")

        def changed(change: Any) -> None:
            if self._writer != threading.get_ident():
                act(change.new)

        widget = {Switch: w.Checkbox, Menu: w.Dropdown, Slider: w.IntSlider}[type(control)]()
        widget.description = control.label
        if isinstance(control, Switch):
            widget.indent = False
        widget.observe(changed, "value")
        return widget


def _keyed(rows: Rows) -> dict[Identity, Control]:
    keyed = {}
    for number, row in enumerate(rows):
        seen: Counter[str] = Counter()
        for control in row:
            name = getattr(control, "name", "") or control.label
            keyed[Identity(type(control), name, number, seen[name])] = control
            seen[name] += 1
    return keyed


def _entry(control: Entry, act: Callable[..., None]) -> Any:
    text = w.Text(description=control.label, placeholder=control.placeholder)
    button = w.Button(description=control.button)
    button.on_click(lambda _: act(text.value))
    with warnings.catch_warnings():  # deprecated, but nothing else tells Enter from clicking away
        warnings.simplefilter("ignore", DeprecationWarning)
        text.on_submit(lambda _: act(text.value))
    return w.HBox([text, button]).add_class("pk-entry")


def _update(widget: Any, control: Control, previous: Any) -> None:
    match control:
        case Button():
            with widget.hold_sync():
                widget.description, widget.disabled = control.label, not control.enabled
                if control.name:  # wide enough for any of its labels, so its neighbours stay put
                    widget.add_class("pk-toggle")
        case Switch():
            widget.value = control.value
        case Menu():
            with widget.hold_sync():
                if widget.options != tuple(control.options):
                    widget.options = tuple(control.options)
                widget.value = control.value
        case Slider():
            with widget.hold_trait_notifications():
                widget.min, widget.max, widget.value = control.low, control.high, control.value
        case Entry() if previous is None or previous.value != control.value:
            widget.children[0].value = control.value  # otherwise leave what is being typed alone
