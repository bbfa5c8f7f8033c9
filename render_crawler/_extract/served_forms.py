"""Describes the forms in a page's HTML, with the values that a browser without JavaScript gives their controls."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, collapse_whitespace, is_inside, nearest_ancestor
from render_crawler._extract.forms import ControlKind, Form, FormControl
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._urls.resolving import resolve

_CONTROLS = "input, select, textarea, button"
_NEVER_SENT = ("button", "reset")
_TABLE_PARTS = ("table", "tbody", "thead", "tfoot", "tr")
_RANGE_LIMITS = {"min": 0.0, "max": 100.0}


def read_forms(page: ParsedPage) -> list[Form]:
    forms = page.elements("form")
    if not forms:
        return []
    by_id = {attribute(form, "id"): form for form in reversed(forms)}
    # By the form's `mem_id`.
    controls: dict[int, list[FormControl]] = defaultdict(list)
    # `<table><form><tr>` is parsed as an empty form, which still owns the fields that follow it.
    open_form = None
    for element in page.select(f"form, {_CONTROLS}"):
        if element.tag == "form":
            open_form = element if element.parent and element.parent.tag in _TABLE_PARTS else None
            continue
        if "form" in element.attrs:
            owner = by_id.get(attribute(element, "form"))
        else:
            owner = nearest_ancestor(element, "form") or (open_form if is_inside(element, "table") else None)
        if owner is not None and not _is_disabled(element):
            controls[owner.mem_id] += _controls_of(element, page)
    return [_describe(form, controls[form.mem_id], page) for form in forms]


def _describe(form: LexborNode, controls: list[FormControl], page: ParsedPage) -> Form:
    return Form(
        action=_absolute(attribute(form, "action"), page),
        method=attribute(form, "method"),
        charsets=f"{attribute(form, 'accept-charset')} {page.codec}",
        names=[attribute(form, name) for name in ("aria-label", "id", "name")],
        controls=_with_one_radio_button_on(controls),
    )


def _controls_of(element: LexborNode, page: ParsedPage) -> Iterator[FormControl]:
    name = attribute(element, "name")
    input_type = attribute(element, "type").lower()
    if element.tag == "select":
        yield from _options_of(element)
    elif element.tag == "textarea":
        yield FormControl(kind=ControlKind.FIELD, name=name, value=element.text(), on=True)
    elif input_type in _NEVER_SENT:
        return
    elif element.tag == "button" or input_type in ("submit", "image"):
        yield _button(element, page)
    elif input_type == "password":
        yield FormControl(kind=ControlKind.PASSWORD, name=name)
    elif input_type in ("checkbox", "radio"):
        value = attribute(element, "value") if "value" in element.attrs else "on"
        field = FormControl(kind=ControlKind.FIELD, name=name, value=value, on="checked" in element.attrs)
        yield replace(field, kind=ControlKind.CHOICE, group=f"radio {name}") if input_type == "radio" else field
    else:
        yield FormControl(kind=ControlKind.FIELD, name=name, value=_input_value(element, input_type), on=True)


def _button(element: LexborNode, page: ParsedPage) -> FormControl:
    is_input = element.tag == "input"
    is_image = is_input and attribute(element, "type").lower() == "image"
    value = attribute(element, "value")
    text = value if is_input else element.text()
    descriptions = (collapse_whitespace(text), *(attribute(element, name) for name in ("aria-label", "alt", "title")))
    return FormControl(
        kind=ControlKind.IMAGE if is_image else ControlKind.SUBMIT,
        name=attribute(element, "name"),
        value="Submit" if is_input and "value" not in element.attrs else value,
        label=next(filter(None, descriptions), ""),
        action=_absolute(attribute(element, "formaction"), page) if "formaction" in element.attrs else None,
        method=element.attrs.get("formmethod"),
    )


def _options_of(select: LexborNode) -> Iterator[FormControl]:
    options = select.css("option")
    enabled = [option for option in options if not _is_disabled_option(option)]
    selected = [option for option in options if "selected" in option.attrs]
    if "multiple" not in select.attrs:
        is_drop_down = attribute(select, "size").strip() in ("", "0", "1")
        selected = selected[-1:] or (enabled[:1] if is_drop_down else [])
    selected_ids = {option.mem_id for option in selected}
    for option in enabled:
        label = collapse_whitespace(option.text())
        yield FormControl(
            kind=ControlKind.CHOICE,
            name=attribute(select, "name"),
            value=attribute(option, "value") if "value" in option.attrs else label,
            on=option.mem_id in selected_ids,
            label=label,
            group=f"select {select.mem_id}",
        )


def _input_value(element: LexborNode, input_type: str) -> str:
    value = attribute(element, "value")
    if input_type == "hidden":
        return value
    if input_type == "file":
        return ""
    if input_type == "color":
        return value.lower() or "#000000"
    if input_type == "range" and not value:
        return _middle_of_range(element)
    return value.replace("\n", "")


def _middle_of_range(element: LexborNode) -> str:
    try:
        least, most = (float(attribute(element, name) or default) for name, default in _RANGE_LIMITS.items())
        step = float(attribute(element, "step") or 1)
        # Halfway between two steps, a browser takes the higher.
        return f"{least + int((most - least) / 2 / step + 0.5) * step:.15g}"
    except (ValueError, ArithmeticError):
        return ""


def _with_one_radio_button_on(controls: list[FormControl]) -> list[FormControl]:
    """Of several that are marked as checked, the last one is."""
    last_on = {control.group: control for control in controls if control.on and control.group.startswith("radio")}
    return [
        replace(control, on=last_on[control.group] is control) if control.group in last_on else control
        for control in controls
    ]


def _is_disabled(element: LexborNode) -> bool:
    if "disabled" in element.attrs:
        return True
    fieldset = nearest_ancestor(element, "fieldset")
    while fieldset is not None and "disabled" not in fieldset.attrs:
        fieldset = nearest_ancestor(fieldset, "fieldset")
    return fieldset is not None and not is_inside(element, "legend")


def _is_disabled_option(option: LexborNode) -> bool:
    group = option.parent
    return "disabled" in option.attrs or (group is not None and "disabled" in group.attrs)


def _absolute(action: str, page: ParsedPage) -> str:
    """An empty action stands for the page itself, whatever its `<base>` says. Empty if it is no http(s) address."""
    return (resolve(action, page.base_url, page.codec) or "") if action else page.url
