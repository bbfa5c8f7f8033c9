"""The addresses that a GET form leads to. Served and live forms are described alike, and go through the same code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from itertools import chain, islice, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._extract.form_encoding import form_codec, form_encoded, query_of
from render_crawler._model import unsafe_words as words
from render_crawler._model.enums import Via
from render_crawler._model.limits import LINK_TEXT_LENGTH, URL_LENGTH
from render_crawler._model.records import Link
from render_crawler._model.unsafe_words import CAMEL_CASE_BOUNDARY, pattern
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import parameter_name
from render_crawler._urls.resolving import resolve

CHOICES_PER_GROUP = 50
LINKS_PER_FORM = 200
FORM_LINKS_PER_PAGE = 1000
# Addresses that are too long are never loaded, and a form that gives a few gives no others.
_MOST_TOO_LONG_PER_FORM = 3

# Any other value of `method`, even one that makes no sense, stands for GET.
_OTHER_METHODS = ("post", "dialog")
_DESTROYS = pattern(
    rf"""
    \b ({words.DESTROY} | {words.END_A_CONTRACT} | {words.SIGN_OUT} | to \s trash) \b
    | {words.DESTROY_IN_OTHER_SCRIPTS}
    """
)
_SUBMITS_A_CHANGE = pattern(
    rf"""
    \W* ({words.SUBMIT_A_CHANGE}) \b
    | .* \b (speichern|kaufen|bestellen|abonnieren|hinzufügen|opslaan|toevoegen) \W* $     # these verbs come last
    """
)


class ControlKind(StrEnum):
    # Sends its value if it is on, as a text field or a checkbox does.
    FIELD = auto()
    # An option of a select, or a radio button.
    CHOICE = auto()
    SUBMIT = auto()
    IMAGE = auto()
    PASSWORD = auto()


class FormControl(Struct, frozen=True, kw_only=True):
    """A part of a form that is not disabled."""

    kind: ControlKind
    name: str
    value: str = ""
    # Whether it is sent with the form as it stands.
    on: bool = False
    label: str = ""
    # The choices of one select or radio group share this.
    group: str = ""
    # A button's `formaction`, made absolute, and its `formmethod`.
    action: str | None = None
    method: str | None = None


class Form(Struct, frozen=True, kw_only=True):
    # Absolute.
    action: str
    method: str
    # The labels of the encodings that it may be sent in, the preferred one first.
    charsets: str
    # Its `aria-label`, `id` and `name`.
    names: list[str]
    # In document order.
    controls: list[FormControl]


_NO_BUTTON = FormControl(kind=ControlKind.SUBMIT, name="")


def form_links(forms: Iterable[Form], page_url: str, identity: Identity, *, rendered: bool | None) -> dict[str, Link]:
    """By target, and marked as served. `rendered` is the value for that field of each link."""
    links: dict[str, Link] = {}
    submissions = chain.from_iterable(_submissions(form, page_url) for form in forms)
    for address, label in submissions:
        absolute = resolve(address)
        url = identity.of(absolute) if absolute else page_url
        if url != page_url and url not in links:
            links[url] = Link(url, label[:LINK_TEXT_LENGTH], static=True, rendered=rendered, via=Via.FORM.value)
        if len(links) >= FORM_LINKS_PER_PAGE:
            break
    return links


def says_it_changes(button_label: str) -> bool:
    return _SUBMITS_A_CHANGE.match(button_label) is not None


def _only_reads(form: Form) -> bool:
    """False for a POST form, one with a password, and one whose name or present choice says that it destroys."""
    return not (
        form.method.lower() in _OTHER_METHODS
        or any(_DESTROYS.search(_as_words(name)) for name in form.names)
        or any(control.kind is ControlKind.PASSWORD for control in form.controls)
        or any(control.on and _DESTROYS.match(control.label) for control in form.controls)
    )


def _submissions(form: Form, page_url: str) -> Iterator[tuple[str, str]]:
    """Each address with its label."""
    ways = list(islice(_ways_to_submit(form, page_url), LINKS_PER_FORM))
    # A form may have thousands of options, which each address would go through again.
    used = {id(control) for way in ways for control in way}
    form = replace(form, controls=[control for control in form.controls if control.on or id(control) in used])
    too_long_count = 0
    for button, choice in ways:
        address = _address(form, button, choice)
        yield address, (choice.label or choice.value) if choice else button.label
        if len(address) > URL_LENGTH:
            too_long_count += 1
        if too_long_count == _MOST_TOO_LONG_PER_FORM:
            return


def _ways_to_submit(form: Form, page_url: str) -> Iterator[tuple[FormControl, FormControl | None]]:
    """A button and a choice: the form as it stands by each button, and then with one choice changed."""
    if not _only_reads(form):
        return
    all_buttons = [control for control in form.controls if control.kind in (ControlKind.SUBMIT, ControlKind.IMAGE)]
    # Enter sends a form that has no button.
    buttons = [button for button in all_buttons or [_NO_BUTTON] if _is_harmless(button, form)]
    for button in buttons:
        yield button, None
    if not buttons:
        return
    # The groups take turns, so that a long list does not use up the form's share.
    groups = _groups_to_vary(form, buttons[0], page_url)
    for choice in chain.from_iterable(zip_longest(*groups)):
        if choice is not None and not choice.on and not _DESTROYS.search(choice.label):
            yield buttons[0], choice


def _is_harmless(button: FormControl, form: Form) -> bool:
    if (button.method or "").lower() in _OTHER_METHODS:
        return False
    # Rails calls every button `commit`, and WordPress some `save`, so a name counts only if it says "delete".
    names = [button.label, button.name, button.value, *form.names]
    label = button.label or " ".join(form.names[:1])
    return not any(_DESTROYS.search(_as_words(name)) for name in names) and not says_it_changes(label)


def _groups_to_vary(form: Form, button: FormControl, page_url: str) -> list[list[FormControl]]:
    """A page of results shows its form filled in. Varying that would go through every combination of choices."""
    by_group: dict[str, list[FormControl]] = defaultdict(list)
    for control in form.controls:
        if control.kind is ControlKind.CHOICE and control.name:
            by_group[control.group].append(control)
    groups = [group[:CHOICES_PER_GROUP] for group in by_group.values()]

    path, parameters = _path_and_parameter_names(page_url)
    action_path, _ = _path_and_parameter_names(button.action or form.action)
    codec = form_codec(form.charsets)
    unused = [group for group in groups if form_encoded(group[0].name, codec) not in parameters]
    shows_results = path == action_path and len(unused) < len(groups)
    if not shows_results or len(groups) == 1:
        return groups
    # A select that has a value, and yet was not sent, has come with the results: the towns of the chosen country.
    return [group for group in unused if any(choice.on for choice in group)]


def _address(form: Form, button: FormControl, choice: FormControl | None) -> str:
    before_fragment, hash_mark, fragment = (button.action or form.action).partition("#")
    path, _, _replaced_query = before_fragment.partition("?")
    query = query_of(_entries(form.controls, button, choice), form_codec(form.charsets))
    return path + (f"?{query}" if query else "") + hash_mark + fragment


def _entries(
    controls: Sequence[FormControl], button: FormControl, choice: FormControl | None
) -> Iterator[tuple[str, str]]:
    for control in controls:
        if control is button and control.kind is ControlKind.IMAGE:
            # Where the image was clicked.
            prefix = f"{control.name}." if control.name else ""
            yield from ((f"{prefix}x", "0"), (f"{prefix}y", "0"))
            continue
        is_varied = choice is not None and control.group == choice.group
        is_sent = control is choice if is_varied else control.on or control is button
        if is_sent and control.name:
            yield control.name, control.value


def _path_and_parameter_names(url: str) -> tuple[str, set[str]]:
    address, _, _fragment = url.partition("#")
    path, _, query = address.partition("?")
    return path, {parameter_name(parameter) for parameter in query.split("&")}


def _as_words(name: str) -> str:
    return CAMEL_CASE_BOUNDARY.sub(" ", name).replace("_", " ")
