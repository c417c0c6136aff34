"""A visitor with no browser, who speaks Streamlit's protocol as its own front end does."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any
from urllib.parse import parse_qsl, urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

PATIENCE = 240  # seconds, which a first start may take


def unpacked(sent: str) -> dict[str, Any]:
    """The data of one of the viewer's components."""
    return {key: value for part in json.loads(sent) for key, value in json.loads(part).items()}


class Client:
    """Each act returns the seconds until the server had sent the whole page."""

    def __init__(self, url: str, **link: object) -> None:
        self.url, self.link = url, {name: str(value) for name, value in link.items()}
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        self._open = ExitStack()
        self._socket = self._open.enter_context(
            connect(address, max_size=None, proxy=None, open_timeout=PATIENCE, ping_interval=None)
        )
        self._page: dict[tuple[int, ...], Any] = {}
        self._cached: dict[str, ForwardMsg] = {}
        self._states: dict[str, WidgetState] = {}
        self._polls: dict[str, tuple[float, float]] = {}  # By fragment: how often, and when next.
        self._session = self._page_hash = ""
        self.received: list[bytes] = []

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    def arrive(self) -> "Client":
        self.run()
        return self

    def run(self, *triggers: WidgetState, fragment: str = "") -> float:
        began = time.perf_counter()
        self.ask(*triggers, fragment=fragment)
        for _ in self.answer():
            pass
        return time.perf_counter() - began

    def ask(self, *triggers: WidgetState, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_script_hash = urlencode(self.link), self._page_hash
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        state.widget_states.widgets.extend([*self._states.values(), *triggers])
        state.cached_message_hashes.extend(self._cached)
        self._socket.send(message.SerializeToString())

    def answer(self) -> Iterator[None]:
        """Take in the run that was asked for, and yield whenever the page has changed."""
        used: dict[str, ForwardMsg] = {}
        while True:
            message = self._receive()
            place = tuple(message.metadata.delta_path)
            if message.ref_hash:
                message = self._cached[message.ref_hash]
            if message.metadata.cacheable:
                self._cached[message.hash] = used[message.hash] = message
            match message.WhichOneof("type"):
                case "new_session":
                    self._session = message.new_session.initialize.session_id
                case "navigation":  # Only a run of the whole page has this.
                    self._page, self._polls = {}, {}
                    self._page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.link = dict(parse_qsl(message.page_info_changed.query_string, True))
                case "auto_rerun":
                    every = message.auto_rerun.interval
                    self._polls[message.auto_rerun.fragment_id] = every, time.monotonic() + every
                case "delta":
                    self._draw(place, message.delta.new_element)
                    yield
                case "script_finished" if message.script_finished == message.FINISHED_SUCCESSFULLY:
                    self._cached = used
                    return
                case "script_finished" if (
                    message.script_finished != message.FINISHED_EARLY_FOR_RERUN
                ):
                    return

    def rest(self, seconds: float) -> None:
        """Do nothing, but for the polls that the page has asked for."""
        end = time.monotonic() + seconds
        while self._polls:
            fragment, (every, due) = min(self._polls.items(), key=lambda poll: poll[1][1])
            if max(due, time.monotonic()) > end:
                break
            time.sleep(max(0, due - time.monotonic()))
            self._polls[fragment] = every, time.monotonic() + every
            self.run(fragment=fragment)
        time.sleep(max(0, end - time.monotonic()))

    def slide(self, key: str, value: float) -> float:
        return self._set(key, double_array_value={"data": [value]})

    def choose(self, key: str, label: str) -> float:
        """For a slider with named steps."""
        return self._set(key, string_array_value={"data": [label]})

    def enter(self, key: str, number: int) -> float:
        return self._set(key, double_value=number)

    def press(self, key: str) -> float:
        return self.run(self.trigger(key))

    def trigger(self, key: str) -> WidgetState:
        return WidgetState(id=self.widget(key).id, trigger_value=True)

    def await_button(self, label: str) -> str:
        """Take in the run that was asked for until it shows this button, and give its key."""
        for _ in self.answer():
            for button in self.elements("button"):
                if button.label == label:
                    return str(button.id.rpartition("-")[2])
        raise AssertionError(f"The run ended with no {label} button: {self.elements('alert')}")

    def upload(self, name: str, content: bytes) -> float:
        self.send(name, content)
        return self.run()

    def send(self, name: str, content: bytes) -> None:
        """Put a file in the page's first box. It takes a run for the page to see it."""
        request = BackMsg()
        request.file_urls_request.file_names.append(name)
        self._socket.send(request.SerializeToString())
        while not (places := self._receive().file_urls_response.file_urls):
            pass
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            http.put(
                self.url + places[0].upload_url,
                files={"file": (name, content)},
                headers={"X-Xsrftoken": token or ""},
            ).raise_for_status()
        box = self.elements("file_uploader")[0].id
        file = {"name": name, "file_id": places[0].file_id, "file_urls": places[0]}
        held: Any = {"uploaded_file_info": [file]}
        self._states[box] = WidgetState(id=box, file_uploader_state_value=held)

    def elements(self, kind: str) -> list[Any]:
        return [getattr(one, kind) for _, one in sorted(self._page.items()) if one.HasField(kind)]

    def widget(self, key: str) -> Any:
        """None if the page has none with this key."""
        parts = (getattr(one, one.WhichOneof("type")) for one in self._page.values())
        return next((part for part in parts if getattr(part, "id", "").endswith(f"-{key}")), None)

    def picture(self) -> dict[str, Any]:
        """What Explore's viewer was sent to draw."""
        return unpacked(self.widget("arcs").json)

    def _set(self, key: str, **value: Any) -> float:
        name = self.widget(key).id
        self._states[name] = WidgetState(id=name, **value)
        return self.run()

    def _draw(self, place: tuple[int, ...], element: Element) -> None:
        assert not element.HasField("exception"), element.exception
        if not (kind := element.WhichOneof("type")):
            self._page.pop(place, None)
            return
        self._page[place] = element
        if getattr(part := getattr(element, kind), "set_value", False):
            self._states.pop(part.id, None)

    def _receive(self) -> ForwardMsg:
        data = self._socket.recv(PATIENCE)
        assert isinstance(data, bytes)
        self.received.append(data)
        return ForwardMsg.FromString(data)
